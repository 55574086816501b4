-- Each basket's rows in the order of a keyed hash of their numbers, or back from that order.
WITH source AS MATERIALIZED (SELECT row, cells FROM $rows AS source),
moves AS (
    SELECT
        row AS plain,
        min(row) OVER (PARTITION BY cells[$position]) - 1 + row_number() OVER (
            PARTITION BY cells[$position] ORDER BY md5_number_lower($secret || row), row
        ) AS jumbled
    FROM source
)
SELECT if($backwards, plain, jumbled) AS row, cells
FROM source
JOIN moves ON source.row = if($backwards, jumbled, plain)
