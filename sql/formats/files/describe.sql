-- The names and types of a query's columns.
DESCRIBE SELECT * FROM $source AS source
