-- Baskets with their dummies turned back and their decoys gone.
WITH listed AS (
    SELECT row, generate_subscripts(cells, 1) AS position, unnest(cells) AS spelling
    FROM $rows AS extract
)
SELECT
    row_number() OVER (ORDER BY row) AS row,
    list(coalesce(item, spelling) ORDER BY position) AS cells
FROM listed
LEFT JOIN $dummies AS dummies ON lower(dummy) = lower(trim(spelling))
WHERE dummy IS NULL OR item IS NOT NULL
GROUP BY listed.row
