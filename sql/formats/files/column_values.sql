-- Each column's values, in order.
WITH spread AS (
    SELECT DISTINCT unnest(range(1, $width + 1)) AS position, unnest(cells) AS cell FROM $source AS source
)
SELECT position, list(cell ORDER BY cell) FROM spread WHERE cell <> '' GROUP BY position
