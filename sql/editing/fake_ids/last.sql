-- The last of the longest values in an id column.
WITH ids AS (SELECT trim(cells[$position]) AS id FROM $lines AS lines)
SELECT id FROM ids ORDER BY length(id) DESC, id DESC LIMIT 1
