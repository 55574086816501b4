-- One row of given values.
SELECT $values
