-- The number of rows in a table.
SELECT count(*) AS total FROM $source AS source
