-- Each row with blanks in place of the text that pads it.
SELECT row, list_transform(cells, lambda cell: if(trim(cell) = $pad, '', cell)) AS cells
FROM $source AS source
