-- A list as cells.
CAST($value AS VARCHAR[])
