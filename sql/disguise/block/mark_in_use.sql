-- Whether a mined cell is written as one of the marks already.
WITH cells AS (SELECT unnest(list_select(cells, $positions)) AS cell FROM $rows AS source)
SELECT count(*) > 0 AS in_use FROM cells WHERE list_contains($marks, trim(coalesce(cell, '')))
