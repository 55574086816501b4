-- name: no_rows
-- A table's columns, without its rows.
SELECT * FROM $source AS source LIMIT 0

-- name: everything (portable)
-- Every row of a table.
SELECT * FROM $source AS source

-- name: count (portable)
-- The number of rows in a table.
SELECT count(*) AS total FROM $source AS source

-- name: any (portable)
-- One row if the table has any.
SELECT 1 AS found FROM $source AS source LIMIT 1

-- name: union (portable)
-- The rows of two tables that have the same columns.
SELECT * FROM $first AS upper_part
UNION ALL
SELECT * FROM $second AS lower_part
