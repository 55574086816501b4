-- Bitmaps of the lots in which taking an item lowers an itemset.
SELECT
    members.number,
    moves.block,
    holders.word & moves.word AS word,
    moves.word AS moves,
    moves.first_move
FROM $members AS members
JOIN $holders AS holders USING (number)
JOIN $moves AS moves ON moves.item = members.item AND moves.block = holders.block
WHERE holders.word & moves.word <> 0
