-- As an overlay, the rows that their codes would not bring back. One that names no item is removed.
WITH usual AS (
    SELECT row, count(DISTINCT code) FILTER (lines.spelling = codes.spelling) AS items
    FROM $lines AS lines
    JOIN $codes AS codes USING (code)
    GROUP BY row
)
SELECT row, row AS anchor, CASE WHEN items IS NOT NULL THEN cells END AS cells
FROM $rows AS source
LEFT JOIN usual USING (row)
WHERE items IS DISTINCT FROM len(cells)
