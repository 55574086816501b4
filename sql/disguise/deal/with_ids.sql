-- The rows with `ids`, where they have any, in their id columns.
SELECT
    row,
    list_transform(cells, lambda cell, place: coalesce(ids[list_position($positions, place)], cell)) AS cells
FROM $rows AS source
