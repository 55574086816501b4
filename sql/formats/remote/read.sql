-- The rows of a server's table that meet the condition, as cells of text.
SELECT row_number() OVER () AS row, $cells AS cells
FROM $source AS source($names)
WHERE $condition
