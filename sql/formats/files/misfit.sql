-- The first row that is not blank and has too few cells, or filled ones beyond the last column.
SELECT row, cells
FROM $source AS source
WHERE CASE
    WHEN len(cells) = $width THEN false
    WHEN len(cells) > $width THEN len(list_filter(cells[$width + 1:], lambda cell: $filled)) > 0
    ELSE len(list_filter(cells, lambda cell: $filled)) > 0
END
ORDER BY row
LIMIT 1
