-- Renumbered rows, each with its basket's number. A row of no basket gets a negative one of its own.
SELECT row, coalesce(TRY_CAST(cells[$position] AS BIGINT), -row) AS basket, cells
FROM $rows AS source
