-- name: content_order
-- A server's rows, numbered for a file in the order of their content. Runs on the local engine.
SELECT row_number() OVER (ORDER BY list_select(cells, $basket), cells) AS row, cells
FROM $rows AS source
ORDER BY 1

-- name: rejoined
-- An expression: a packed row as one cell, which is the text that the digest makes of its cells.
[replace(cells, $separator, chr(31))]

-- name: without_nulls (portable)
-- A row's cells, with an empty text for each NULL.
list_transform(cells, lambda cell: coalesce(cell, ''))

-- name: digest (portable)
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

-- name: narrow (portable)
-- Each row with only the cells at the given positions.
SELECT row, list_select(cells, $positions) AS cells FROM $rows AS source
