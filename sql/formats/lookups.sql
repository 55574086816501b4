-- name: combination (portable)
-- Each row, followed by some of its cells as one. That has no value if one of them has none.
WITH picked AS (
    SELECT
        row,
        cells,
        list_transform(list_select(cells, $positions), lambda part: trim(coalesce(part, ''))) AS parts
    FROM $rows AS source
)
SELECT
    row,
    list_concat(cells, [
        CASE
            WHEN NOT list_contains(parts, '') AND NOT list_contains(parts, $missing)
            THEN array_to_string(parts, $joint)
        END
    ]) AS cells
FROM picked
