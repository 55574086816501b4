-- The rows of a long table, each with its basket's key.
SELECT identified.row, ids.basket, identified.cells
FROM $identified AS identified
JOIN $ids AS ids ON ids.id = identified.id
