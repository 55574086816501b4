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
-- For each moved row, a row that stays in its new basket, or one that does not if none does. It is
-- chosen by its content, because a server's rows have no order.
WITH firsts AS (
    SELECT lines.basket, first(row ORDER BY NOT stays, cells, row) AS lender
    FROM $lines AS lines
    JOIN $rows AS source USING (row)
    GROUP BY lines.basket
)
SELECT row, firsts.basket, lender FROM $lines AS lines JOIN firsts ON firsts.basket = lines.receiver

-- name: with_cells
-- A moved line is deleted where it stood. In flags and tables its cell's text is written into the
-- same column of the receiver, over whatever leaves that cell.
WITH arriving AS (
    SELECT receiver AS row, receiver AS basket, position, source.cells[position] AS value
    FROM $lines AS lines
    JOIN $rows AS source USING (row)
    WHERE receiver IS NOT NULL AND $has_own_cell
),
leaving AS (
    SELECT row, basket, position, value FROM $cells AS cells
    UNION ALL
    SELECT row, basket, position, NULL FROM $lines AS lines WHERE receiver IS NOT NULL
)
SELECT * FROM leaving ANTI JOIN arriving USING (row, position)
UNION ALL
SELECT * FROM arriving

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
