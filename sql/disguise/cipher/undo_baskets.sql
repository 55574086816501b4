-- Baskets with each code as its item's usual spelling.
WITH cipher AS (SELECT list(spelling ORDER BY code) AS spellings FROM $codes AS codes)
SELECT row, list_select(spellings, CAST(cells AS BIGINT[])) AS cells
FROM $rows AS released
CROSS JOIN cipher
