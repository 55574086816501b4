-- The rows with each blank as its column usually has it: NULL at these positions, else empty text.
SELECT
    row,
    list_transform(
        cells,
        lambda cell, position: if(list_contains($nulls, position), nullif(cell, ''), coalesce(cell, ''))
    ) AS cells
FROM $rows AS source
