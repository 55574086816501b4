-- name: with_partition
-- A part's rows with the values of its folders after its own columns, and before a list's items.
SELECT row, list_concat(cells[:$width], CAST($values AS VARCHAR[]), cells[$width + 1:]) AS cells
FROM $source AS source

-- name: reordered
-- A part's rows with their columns in another order. A list's items stay last.
SELECT
    row,
    list_concat(list_select(cells, CAST($positions AS BIGINT[])), cells[len($positions) + 1:]) AS cells
FROM $source AS source

-- name: of_part
-- A part's rows under its number.
SELECT $part AS part, row, cells FROM $source AS source

-- name: end_to_end
-- The rows of all parts, numbered from 1.
SELECT row_number() OVER (ORDER BY part, row) AS row, cells FROM $source AS source ORDER BY 1
