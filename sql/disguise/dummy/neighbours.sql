-- The items that are left in each basket, counted from 1 in the order in which they are written.
SELECT basket, row, spelling, row_number() OVER (PARTITION BY basket ORDER BY row, position) AS place
FROM $mentions AS mentions
WHERE role = 'item'
