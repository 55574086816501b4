-- name: places
-- Which basket stands in which place. The first baskets may stay in order, in the places that score
-- lowest; the others take their places by rising score.
WITH scored AS (
    SELECT place, CAST('0x' || substr(sha256($secret || place), 1, 15) AS BIGINT) AS score
    FROM range(1, $total + 1) AS places(place)
),
ranked AS (SELECT place, row_number() OVER (ORDER BY score, place) AS rank FROM scored),
filled AS (
    SELECT place, rank AS basket FROM ranked WHERE rank > $staying
    UNION ALL
    SELECT place, row_number() OVER (ORDER BY place) FROM ranked WHERE rank <= $staying
)
SELECT if($backwards, place, basket) AS origin, if($backwards, basket, place) AS target FROM filled

-- name: lines
-- Renumbered rows, each with its basket's number. A row of no basket gets a negative one of its own.
SELECT row, coalesce(TRY_CAST(cells[$position] AS BIGINT), -row) AS basket, cells
FROM $rows AS source

-- name: spans
-- Each basket's place among the baskets, and the rows that it spans.
SELECT basket, min(row) AS first, count(*) AS length, row_number() OVER (ORDER BY min(row)) AS origin
FROM $lines AS lines
GROUP BY basket

-- name: move_lines
-- The rows of a long table, moved a whole basket at a time.
WITH shifts AS (
    SELECT
        basket,
        CASE WHEN basket > 0 THEN target END AS id,
        CAST(sum(length) OVER (ORDER BY target) AS BIGINT) - length + 1 - first AS shift
    FROM $spans AS spans
    JOIN $moves AS moves USING (origin)
)
SELECT row + shift AS row, id, cells FROM $lines AS lines JOIN shifts USING (basket)

-- name: move_rows
-- Rows that are baskets, each in its new place.
SELECT target AS row, target AS id, cells
FROM $rows AS source
JOIN $moves AS moves ON moves.origin = source.row

-- name: numbered
-- Moved rows whose ids count up in their new order.
SELECT
    row,
    list_transform(
        cells,
        lambda cell, position: if(list_contains($positions, position), CAST(id AS VARCHAR), cell)
    ) AS cells
FROM $moved AS moved

-- name: unnumbered
-- Moved rows that have no ids.
SELECT row, cells FROM $moved AS moved
