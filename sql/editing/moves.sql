-- name: lines
-- Each cell that names a real item, the basket that it moves to, if any, and whether it stays.
SELECT
    mentions.row, mentions.basket, mentions.position, spellings.item, mentions.spelling,
    moves.receiver, after.item IS NOT NULL AS stays
FROM $mentions AS mentions
JOIN $spellings AS spellings USING (spelling)
LEFT JOIN $moves AS moves ON moves.donor = mentions.basket AND moves.item = spellings.item
LEFT JOIN $after AS after ON after.basket = mentions.basket AND after.item = spellings.item
WHERE mentions.role = 'item' AND NOT list_contains(CAST($followers AS INTEGER[]), spellings.item)

-- name: first_lenders
-- For each moved row, the first row that stays in its new basket, or the first of all if none does.
WITH firsts AS (
    SELECT basket, first(row ORDER BY NOT stays, row) AS lender FROM $lines AS lines GROUP BY basket
)
SELECT row, firsts.basket, lender FROM $lines AS lines JOIN firsts ON firsts.basket = lines.receiver

-- name: rehomed
-- The moved rows, with their lenders' cells in the basket's columns.
SELECT
    moved.row,
    lenders.basket,
    list_transform(
        moved.cells, lambda cell, position: if(list_contains($positions, position), lent.cells[position], cell)
    ) AS cells
FROM $lenders AS lenders
JOIN $rows AS moved ON moved.row = lenders.row
JOIN $rows AS lent ON lent.row = lenders.lender
