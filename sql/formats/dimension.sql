-- name: keys (portable)
-- The spellings of the dimension's key that the rows hold.
SELECT DISTINCT cells[$position] AS spelling FROM $rows AS source WHERE cells[$position] IS NOT NULL

-- name: joined (portable)
-- Each row, followed by the attributes that its key has in the dimension.
SELECT source.row, list_concat(source.cells, coalesce(known.cells, CAST($unknown AS VARCHAR[]))) AS cells
FROM $rows AS source
LEFT JOIN $known AS known ON known.spelling = source.cells[$position]
ORDER BY source.row
