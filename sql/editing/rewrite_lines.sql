-- The overlay for a long table. A deleted item takes its row with it. An added item borrows the
-- other values of one of its basket's rows, and follows that row.
WITH written AS (
    SELECT source.row, source.row AS anchor, source.cells, changes.value,
        changes.row IS NOT NULL AS changed
    FROM $rows AS source
    LEFT JOIN $cells AS changes USING (row)
    WHERE changes.row IS NOT NULL OR source.row >= $first_fake
),
neighbours AS (
    SELECT source.row, source.cells, additions.spelling
    FROM $additions AS additions
    JOIN $rows AS source USING (basket)
    QUALIFY row_number() OVER (
        PARTITION BY additions.basket, additions.spelling
        ORDER BY md5(additions.spelling || CAST(source.cells AS VARCHAR)), source.row
    ) = 1
),
added AS (
    SELECT 2 * $first_fake + row_number() OVER (ORDER BY row, spelling), row, cells, spelling, true
    FROM neighbours
)
SELECT
    row,
    anchor,
    CASE
        WHEN NOT changed THEN cells
        WHEN value IS NOT NULL
        THEN list_transform(cells, lambda cell, position: if(position = $position, value, cell))
    END AS cells
FROM (SELECT * FROM written UNION ALL SELECT * FROM added) AS lines
