-- Moved rows whose ids count up in their new order.
SELECT
    row,
    list_transform(
        cells,
        lambda cell, position: if(list_contains($positions, position), CAST(id AS VARCHAR), cell)
    ) AS cells
FROM $moved AS moved
