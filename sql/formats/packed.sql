-- name: cells
-- An expression: a packed row's cells.
string_split(cells, $separator)

-- name: split
-- Packed rows with their cells.
SELECT row, $cells AS cells FROM $texts AS texts

-- name: joined
-- Rows with their cells as one text. A row that an overlay removes has none.
SELECT * REPLACE (if(cells IS NULL, NULL, concat_ws($separator, cells)) AS cells) FROM $rows AS source

-- name: misfit
-- A row whose cells would not come back from their text, if there is one.
SELECT row
FROM $rows AS source
WHERE cells IS NOT NULL AND string_split(concat_ws($separator, cells), $separator) IS DISTINCT FROM cells
LIMIT 1

-- name: unequal
-- The number of rows in which two sets of packed rows differ.
SELECT count(*) AS rows
FROM $one AS one
FULL JOIN $other AS other USING (row)
WHERE one.cells IS DISTINCT FROM other.cells
