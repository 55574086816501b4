-- Bitmaps of the lots in which taking an item lowers an itemset.
WITH members AS (
    SELECT number, block, word, unnest(items) AS item
    FROM $holders AS holders
    JOIN $indexed AS indexed USING (number)
)
SELECT number, block, members.word & moves.word AS word, moves.word AS moves, first_move
FROM members
JOIN $moves AS moves USING (item, block)
WHERE members.word & moves.word <> 0
