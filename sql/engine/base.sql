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

-- name: array_groups
-- Group keys that span up to this many bits index an array, where others need a hash table.
SET perfect_ht_threshold = $bits

-- name: keep_order
-- Whether this connection keeps rows in the order in which they came.
SET SESSION preserve_insertion_order = $kept

-- name: extend
-- More rows at the end of a scratch table.
INSERT INTO $target SELECT * FROM $source AS source
