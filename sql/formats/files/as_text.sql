-- A value as a cell.
CAST($value AS VARCHAR)
