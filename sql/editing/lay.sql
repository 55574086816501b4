-- The rows that an overlay leaves alone, and those that it writes.
SELECT row, row AS anchor, cells
FROM $rows AS source
WHERE NOT EXISTS (SELECT 1 FROM $overlay AS laid WHERE laid.row = source.row)
UNION ALL
SELECT row, anchor, cells FROM $overlay AS laid WHERE cells IS NOT NULL
