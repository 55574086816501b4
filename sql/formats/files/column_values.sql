-- Each column's values in order, but for the one that means unknown.
WITH spread AS (
    SELECT DISTINCT unnest(range(1, $width + 1)) AS position, coalesce(unnest(cells), '') AS cell
    FROM $source AS source
)
SELECT position, list(cell ORDER BY cell) FROM spread WHERE cell <> $unknown GROUP BY position
