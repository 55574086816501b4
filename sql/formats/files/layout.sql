-- name: shape
-- What tells a table from baskets: the rows, how many widths they have, whether every cell is
-- filled, and whether a value of the first row comes again. Blank rows do not count.
WITH written AS (
    SELECT row, cells, list_transform(list_filter(cells, lambda cell: $filled), lambda cell: trim(cell)) AS held
    FROM $source AS source
)
SELECT
    count(*),
    count(DISTINCT len(cells)),
    bool_and(len(held) = len(cells)),
    count(*) FILTER (list_has_any(held, $first)) > 1
FROM written
WHERE len(held) > 0
