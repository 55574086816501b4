-- A table's columns, without its rows.
SELECT * FROM $source AS source LIMIT 0
