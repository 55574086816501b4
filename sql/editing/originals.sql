-- The replaced rows as they were, and whether anything stands in their place.
SELECT row, overlay.cells IS NULL AS removed, source.cells
FROM $rows AS source
JOIN $overlay AS overlay USING (row)
ORDER BY row
