-- An overlay that changes nothing.
SELECT CAST(0 AS BIGINT) AS row, CAST(0 AS BIGINT) AS anchor, CAST([] AS VARCHAR[]) AS cells
WHERE false
