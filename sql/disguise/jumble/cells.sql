-- Each row's cells in the order of a keyed hash of their positions, or back from that order.
WITH ordered AS (
    SELECT
        row,
        cells,
        list_grade_up(
            list_transform(cells, lambda _, position: md5_number_lower(seed || position))
        ) AS positions
    FROM (SELECT row, cells, md5($secret || row) AS seed FROM $rows AS source) AS seeded
)
SELECT row, list_select(cells, if($backwards, list_grade_up(positions), positions)) AS cells
FROM ordered
