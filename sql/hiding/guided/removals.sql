-- The chosen moves as edits of every basket in their lots.
SELECT lots.basket, CAST(moves.item AS INTEGER) AS item, false AS present
FROM $moves AS moves
JOIN $lots AS lots USING (lot)
