-- The overlay for flags and tables. A deleted item leaves its column's mark for absence.
WITH writes AS (
    SELECT basket, position, coalesce(changes.value, marks.absent) AS value
    FROM $cells AS changes
    JOIN $marks AS marks USING (position)
    UNION ALL
    SELECT basket, position, marks.present
    FROM $additions AS additions
    JOIN $marks AS marks ON trim(marks.name) = additions.spelling
),
by_basket AS (
    SELECT basket, list(position) AS positions, list(value) AS new_values FROM writes GROUP BY basket
)
SELECT
    row,
    row AS anchor,
    list_transform(
        cells,
        lambda cell, position:
            if(list_contains(positions, position), new_values[list_position(positions, position)], cell)
    ) AS cells
FROM $rows AS source
LEFT JOIN by_basket USING (basket)
