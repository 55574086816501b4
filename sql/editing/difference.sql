-- The rows that were changed or appended.
SELECT after.row, after.row AS anchor, after.cells
FROM $after AS after
LEFT JOIN $before AS before USING (row)
WHERE after.cells IS DISTINCT FROM before.cells
