-- name: variants (portable)
-- The rows that pad their basket's id otherwise than its other rows do, with the id as those have it.
WITH lines AS (SELECT row, basket, cells, list_select(cells, $positions) AS ids FROM $located AS located),
usual AS (SELECT basket, min(ids) AS ids FROM lines GROUP BY basket HAVING min(ids) <> max(ids))
SELECT lines.row, lines.cells, usual.ids
FROM lines
JOIN usual ON usual.basket = lines.basket
WHERE lines.ids <> usual.ids

-- name: with_ids (portable)
-- The rows with `ids`, where they have any, in their id columns.
SELECT
    row,
    list_transform(cells, lambda cell, place: coalesce(ids[list_position($positions, place)], cell)) AS cells
FROM $rows AS source

-- name: move (portable)
-- Each basket's rows under the id that follows its own in a keyed ring, or back. The rings depend
-- only on which ids there are, and that stays the same. A row of no basket is left as it is.
WITH lines AS (SELECT list_select(cells, $positions) AS ids FROM $lines AS lines),
scored AS (
    SELECT ids, sha256($secret || array_to_string(ids, chr(31))) AS score FROM lines GROUP BY ids
),
ringed AS (
    SELECT ids, score, CAST('0x' || substr(score, 1, 15) AS BIGINT) % $rings AS ring FROM scored
),
followed AS (
    SELECT
        ids,
        coalesce(
            lead(ids) OVER (PARTITION BY ring ORDER BY score),
            first_value(ids) OVER (PARTITION BY ring ORDER BY score)
        ) AS next_ids
    FROM ringed
),
moves AS (
    SELECT
        CASE WHEN $backwards THEN next_ids ELSE ids END AS origin,
        CASE WHEN $backwards THEN ids ELSE next_ids END AS target
    FROM followed
)
SELECT source.row, source.cells, moves.target AS ids
FROM $rows AS source
LEFT JOIN moves ON moves.origin = list_select(source.cells, $positions)
