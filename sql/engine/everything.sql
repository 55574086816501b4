-- Every row of a table.
SELECT * FROM $source AS source
