-- The rows back in their places, with their own ids.
SELECT
    runs.source + gathered.row - runs.row AS row,
    list_transform(
        cells,
        lambda cell, position:
            if(list_contains($positions, position), ids[list_position($positions, position)], cell)
    ) AS cells
FROM $rows AS gathered
ASOF JOIN $runs AS runs ON gathered.row >= runs.row
