-- The given values of each row.
SELECT $values FROM $source AS source
