-- The rows that an overlay leaves alone, and those that it writes.
SELECT row, row AS anchor, cells
FROM $rows AS source
ANTI JOIN $overlay AS laid ON laid.row = source.row
UNION ALL
SELECT row, anchor, cells FROM $overlay AS laid WHERE cells IS NOT NULL
