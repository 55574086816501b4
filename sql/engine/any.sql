-- One row if the table has any.
SELECT 1 AS found FROM $source AS source LIMIT 1
