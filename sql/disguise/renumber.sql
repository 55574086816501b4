-- name: runs
-- The rows gathered by basket, as runs: from `row` on they are the source's from `source` on, and
-- had these ids. A row that belongs to no basket stands alone and gets no number.
WITH belonging AS (
    SELECT source.row AS source, located.basket, list_select(source.cells, $positions) AS ids
    FROM $rows AS source
    LEFT JOIN $located AS located USING (row)
),
firsts AS (SELECT basket, min(source) AS first FROM belonging GROUP BY basket),
gathered AS (
    SELECT
        row_number() OVER new_order AS row,
        source,
        belonging.basket,
        ids,
        (source - 1, belonging.basket, ids) IS NOT DISTINCT FROM
            lag((source, belonging.basket, ids)) OVER new_order AS continues
    FROM belonging
    LEFT JOIN firsts ON firsts.basket = belonging.basket
    WINDOW new_order AS (ORDER BY coalesce(first, source), source)
)
SELECT row, source, basket, ids FROM gathered WHERE NOT continues ORDER BY row

-- name: apply
-- The rows gathered by basket, each with its basket's number for an id.
SELECT
    runs.row + source.row - runs.source AS row,
    list_transform(
        cells,
        lambda cell, position: if(list_contains($positions, position), CAST(basket AS VARCHAR), cell)
    ) AS cells
FROM $rows AS source
ASOF JOIN $runs AS runs ON source.row >= runs.source

-- name: undo
-- The rows back in their places, with their own ids.
SELECT
    runs.source + gathered.row - runs.row AS row,
    list_transform(
        cells,
        lambda cell, position:
            if(list_contains($positions, position), ids[list_position($positions, position)], cell)
    ) AS cells
FROM $rows AS gathered
ASOF JOIN $runs AS runs ON gathered.row >= runs.row
