-- The given values of each row, in the rows' order.
SELECT $values FROM $source AS source ORDER BY source.row
