-- name: mark_in_use
-- Whether a mined cell is written as one of the marks already.
WITH cells AS (SELECT unnest(list_select(cells, $positions)) AS cell FROM $rows AS source)
SELECT count(*) > 0 AS in_use FROM cells WHERE list_contains($marks, trim(coalesce(cell, '')))

-- name: decoy_cells
-- The cells that mirror the victims in their decoy baskets, where the decoy basket lacks the victim.
SELECT DISTINCT decoy_basket AS row, decoy_basket AS basket, position
FROM $victims AS victims
JOIN $decoy_baskets AS decoy_baskets USING (basket)
ANTI JOIN $facts AS facts ON facts.basket = decoy_baskets.decoy_basket AND facts.item = victims.item
WHERE decoy_basket IS NOT NULL

-- name: cells
-- Cells to be blocked. A fake basket has nothing to withhold, so there the item is deleted.
SELECT row, basket, position, CASE WHEN basket < $first_fake THEN $mark END AS value
FROM $cells AS cells

-- name: blocked
-- The blocked cells.
WITH cells AS (
    SELECT row AS basket, generate_subscripts(cells, 1) AS position, unnest(cells) AS cell
    FROM $rows AS source
)
SELECT basket, position FROM cells WHERE cell = $mark

-- name: possible
-- The lines that there would be if each blocked cell held the listed items of its column.
SELECT basket, item FROM $facts AS facts
UNION ALL
SELECT basket, item FROM $blocked AS blocked JOIN $columns AS columns USING (position)
