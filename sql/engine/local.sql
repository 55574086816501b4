-- name: array_groups
-- Group keys that span up to this many bits index an array, where others need a hash table.
SET perfect_ht_threshold = $bits

-- name: keep_order
-- Whether this connection keeps rows in the order in which they came.
SET SESSION preserve_insertion_order = $kept

-- name: extend
-- More rows at the end of a scratch table.
INSERT INTO $target SELECT * FROM $source AS source
