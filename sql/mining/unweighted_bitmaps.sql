-- Bitmaps of single baskets, in the blocks of weight 1 that `weighted_bitmaps` leaves free.
SELECT item, block * 128 AS block, word FROM $bitmaps AS bitmaps
