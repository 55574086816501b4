-- As an overlay, the rows that their codes would not bring back. Repeats are removed, and so are
-- the rows that lack an item or a basket.
WITH firsts AS (
    SELECT min(row) AS row, arg_min(lines.spelling = codes.spelling, row) AS usual
    FROM $lines AS lines
    JOIN $codes AS codes USING (code)
    GROUP BY basket, code
)
SELECT row, row AS anchor, CASE WHEN NOT usual THEN cells END AS cells
FROM $rows AS source
LEFT JOIN firsts USING (row)
WHERE usual IS NOT true
