-- Each row's ids, and the codes of the flags that it sets.
WITH gathered AS (SELECT row, list(code) AS codes FROM $lines AS lines GROUP BY row)
SELECT row, list_select(cells, CAST($positions AS BIGINT[])) AS ids, coalesce(codes, []) AS codes
FROM $rows AS source
LEFT JOIN gathered USING (row)
