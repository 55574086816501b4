-- The rows that have a filled cell.
SELECT row, cells
FROM $source AS source
WHERE CASE
    WHEN ascii(cells[1]) BETWEEN 33 AND 126 THEN true
    ELSE len(list_filter(cells, lambda cell: $filled)) > 0
END
