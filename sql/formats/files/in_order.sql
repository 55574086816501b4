-- A stored table of cells, numbered as it was filled.
SELECT rowid + 1 AS row, cells FROM $source AS source
