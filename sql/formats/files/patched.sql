-- The rows, with the cells of the nth quoted line taken from the nth parsed row.
WITH places AS (SELECT row, row_number() OVER (ORDER BY row) AS nth FROM $quoted AS quoted)
SELECT row, cells FROM $source AS source ANTI JOIN places USING (row)
UNION ALL
SELECT places.row, parsed.cells FROM places JOIN $parsed AS parsed ON parsed.row = places.nth
