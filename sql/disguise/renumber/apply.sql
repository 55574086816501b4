-- The rows gathered by basket, each with its basket's number for an id.
SELECT
    runs.row + source.row - runs.source AS row,
    list_transform(
        cells,
        lambda cell, position: if(list_contains($positions, position), CAST(basket AS VARCHAR), cell)
    ) AS cells
FROM $rows AS source
ASOF JOIN $runs AS runs ON source.row >= runs.source
