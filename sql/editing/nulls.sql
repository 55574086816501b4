-- name: null (portable)
-- Whether a cell is NULL.
(cells[$at] IS NULL)

-- name: empty (portable)
-- Whether a cell is the empty text.
(cells[$at] = '')

-- name: count (portable)
-- How many rows meet a test.
count(CASE WHEN $test THEN 1 END)

-- name: counts (portable)
-- One row: for each text column, its NULLs and its empty texts.
SELECT $counts FROM $rows AS source

-- name: unusual (portable)
-- The rows that hold the rarer of a column's two blanks.
SELECT row, cells FROM $rows AS source WHERE true IN ($tests)

-- name: repeated
-- The overlay that puts each of these rows in its own place.
SELECT row, row AS anchor, cells FROM $rows AS source

-- name: as_usual
-- The rows with each blank as its column usually has it: NULL at these positions, else empty text.
SELECT
    row,
    list_transform(
        cells,
        lambda cell, position: if(list_contains($nulls, position), nullif(cell, ''), coalesce(cell, ''))
    ) AS cells
FROM $rows AS source
