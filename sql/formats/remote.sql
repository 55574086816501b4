-- name: read (portable)
-- The rows of a server's table that meet the condition, as cells of text.
SELECT row_number() OVER () AS row, $cells AS cells
FROM $source AS source($names)
WHERE $condition

-- name: write (portable)
-- Rows as typed columns. Their order follows from their content alone, so it points at no edit.
SELECT $columns
FROM $rows AS source
ORDER BY list_select(source.cells, $basket), source.cells
