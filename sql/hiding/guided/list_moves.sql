-- The bitmaps of the moves, in the order that numbers them.
SELECT item, block, word FROM $moves AS moves ORDER BY first_move
