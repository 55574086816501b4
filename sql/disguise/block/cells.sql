-- Cells to be blocked. A fake basket has nothing to withhold, so there the item is deleted.
SELECT row, basket, position, CASE WHEN basket < $first_fake THEN $mark END AS value
FROM $cells AS cells
