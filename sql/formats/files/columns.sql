-- name: misfit
-- The first row that is not blank and has too few cells, or filled ones beyond the last column.
SELECT row, cells
FROM $source AS source
WHERE CASE
    WHEN len(cells) = $width THEN false
    WHEN len(cells) > $width THEN len(list_filter(cells[$width + 1:], lambda cell: $filled)) > 0
    ELSE len(list_filter(cells, lambda cell: $filled)) > 0
END
ORDER BY row
LIMIT 1

-- name: uneven
-- The rows that have another number of cells than the table has columns.
SELECT row FROM $source AS source WHERE len(cells) <> $width

-- name: picked
-- The cells at the given positions, of the rows that have at least `least` cells.
SELECT row, list_select(cells, $positions) AS cells FROM $source AS source WHERE len(cells) >= $least

-- name: repeats
-- The rows that equal the header.
SELECT row FROM $source AS source WHERE cells = $header ORDER BY row

-- name: used_positions
-- Those of the given positions at which some row has a filled cell.
WITH picked AS (
    SELECT unnest($positions) AS position, unnest(list_select(cells, $positions)) AS cell
    FROM $source AS source
)
SELECT DISTINCT position FROM picked WHERE $filled
