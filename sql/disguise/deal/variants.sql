-- The rows that pad their basket's id otherwise than its other rows do, with the id as those have it.
WITH lines AS (SELECT row, basket, cells, list_select(cells, $positions) AS ids FROM $located AS located),
usual AS (SELECT basket, min(ids) AS ids FROM lines GROUP BY basket HAVING min(ids) <> max(ids))
SELECT lines.row, lines.cells, usual.ids
FROM lines
JOIN usual ON usual.basket = lines.basket
WHERE lines.ids <> usual.ids
