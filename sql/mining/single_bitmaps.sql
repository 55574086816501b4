-- The bitmaps of the itemsets of one item.
SELECT level.itemset, bitmaps.block, bitmaps.word
FROM $bitmaps AS bitmaps
JOIN $level AS level USING (item)
