-- The rows of a long table that have a basket, without the join that finds its key.
SELECT row, 0 AS basket, cells FROM $identified AS identified WHERE id IS NOT NULL
