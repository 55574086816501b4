-- Each row with no spaces around its cells.
SELECT row, list_transform(cells, lambda cell: trim(cell)) AS cells FROM $source AS source
