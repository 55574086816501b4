-- The number of rows in which two sets of packed rows differ.
SELECT count(*) AS rows
FROM $one AS one
FULL JOIN $other AS other USING (row)
WHERE one.cells IS DISTINCT FROM other.cells
