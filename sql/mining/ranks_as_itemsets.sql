-- The bitmaps of the first level.
SELECT item AS itemset, block, word FROM $bitmaps AS bitmaps
