-- Rows with their basket's id, where one column holds it. It is NULL if it is missing.
SELECT
    row,
    CASE WHEN trim(cells[$position]) NOT IN ('', $missing) THEN trim(cells[$position]) END AS id,
    cells
FROM $rows AS source
