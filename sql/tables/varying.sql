-- The first row that differs from its basket's first row in one of the given positions.
WITH pairs AS (
    SELECT
        members.row,
        members.person,
        unnest($positions) AS position,
        unnest(list_select(members.cells, $positions)) AS own,
        unnest(list_select(leaders.cells, $positions)) AS leading_value
    FROM $members AS members
    JOIN $members AS leaders ON leaders.row = members.person
    WHERE members.row <> members.person
)
SELECT position, person, leading_value, row, own
FROM pairs
WHERE trim(coalesce(own, '')) <> trim(coalesce(leading_value, ''))
ORDER BY row, position
LIMIT 1
