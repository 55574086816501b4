-- The rows with numbers replaced by the labels of their bins. A bin includes its upper end.
WITH numbers AS (
    SELECT row, unnest($positions) AS position, unnest(list_select(cells, $positions)) AS cell
    FROM $rows AS source
),
present AS (
    SELECT row, position, TRY_CAST(cell AS DOUBLE) AS number
    FROM numbers
    WHERE trim(cell) NOT IN ('', $missing)
),
binned AS (
    SELECT row, list(present.position) AS positions, list(label) AS labels
    FROM present
    ASOF JOIN $bins AS bins ON bins.position = present.position AND present.number <= bins.upper_end
    GROUP BY row
)
SELECT
    row,
    list_transform(
        cells, lambda cell, position: coalesce(labels[list_position(positions, position)], cell)
    ) AS cells
FROM $rows AS source
LEFT JOIN binned USING (row)
