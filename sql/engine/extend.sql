-- More rows at the end of a scratch table.
INSERT INTO $target SELECT * FROM $source AS source
