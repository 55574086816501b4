-- The number of rows and a sum of their hashes: any engine can add them up in any order.
WITH hashes AS (
    SELECT md5(
        CASE WHEN $ordered THEN CAST(row AS VARCHAR) ELSE '' END
        || chr(30)
        || array_to_string($cells, chr(31))
    ) AS hash
    FROM $rows AS source
)
SELECT
    count(*) AS total,
    sum(CAST(CAST('0x' || substr(hash, 1, 15) AS BIGINT) AS DECIMAL(38, 0))) AS hashes
FROM hashes
