-- No rows, in the shape of a grid.
SELECT CAST(0 AS BIGINT) AS row, CAST([] AS VARCHAR[]) AS cells WHERE false
