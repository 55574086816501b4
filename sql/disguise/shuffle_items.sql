-- name: cells
-- Each row's cells in the order of their scores, or back from that order. A keyed hash of the row's
-- number gives sixteen scores of four digits, and a longer row takes more hashes.
WITH streams AS (
    SELECT
        row,
        cells,
        sha256($secret || row) || CASE WHEN len(cells) <= 16 THEN '' ELSE array_to_string(
            list_transform(range(1, len(cells) // 16 + 1), lambda n: sha256($secret || row || ' ' || n)),
            ''
        ) END AS stream
    FROM $rows AS source
),
ordered AS (
    SELECT
        row,
        cells,
        list_grade_up(list_transform(
            cells,
            lambda _, position:
                CAST('0x' || substr(stream, 4 * position - 3, 4) AS BIGINT) << 32 | position
        )) AS positions
    FROM streams
)
SELECT row, list_select(cells, if($backwards, list_grade_up(positions), positions)) AS cells
FROM ordered

-- name: lines
-- Each basket's rows in the order of a keyed hash of their numbers, or back from that order.
WITH source AS MATERIALIZED (SELECT row, cells FROM $rows AS source),
moves AS (
    SELECT
        row AS plain,
        min(row) OVER (PARTITION BY cells[$position]) - 1 + row_number() OVER (
            PARTITION BY cells[$position] ORDER BY md5_number_lower($secret || row), row
        ) AS shuffled
    FROM source
)
SELECT if($backwards, plain, shuffled) AS row, cells
FROM source
JOIN moves ON source.row = if($backwards, shuffled, plain)
