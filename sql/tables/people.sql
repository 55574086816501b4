-- name: lone_rows
-- Rows that each describe one person.
SELECT row, row AS person, cells FROM $rows AS source

-- name: basket_rows
-- The rows of a long table. A basket stands for a person, and so does a row that is in none.
WITH baskets AS (
    SELECT row, min(row) OVER (PARTITION BY basket) AS first_row FROM $located AS located
)
SELECT row, coalesce(first_row, row) AS person, cells
FROM $rows AS source
LEFT JOIN baskets USING (row)

-- name: varying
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

-- name: unrepeated_positions
-- The positions in which no value repeats among the first people: only these can be unique.
WITH cells AS (
    SELECT unnest($positions) AS position, trim(unnest(list_select(cells, $positions))) AS cell
    FROM $members AS members
    WHERE row = person AND row <= 2000
)
SELECT unnest($positions)
EXCEPT
SELECT position FROM cells WHERE cell NOT IN ('', $missing) GROUP BY position, cell HAVING count(*) > 1

-- name: unique_positions
-- The positions in which no two people have the same value, and most people have one.
WITH cells AS (
    SELECT unnest($positions) AS position, unnest(list_select(cells, $positions)) AS cell
    FROM $members AS members
    WHERE row = person
),
filled AS (SELECT position, nullif(nullif(trim(cell), ''), $missing) AS cell FROM cells)
SELECT position
FROM filled
GROUP BY position
HAVING count(DISTINCT cell) = count(cell) AND 2 * count(cell) > count(*) AND count(*) > 1
ORDER BY position

-- name: relabel
-- The base's rows with new labels at some positions. A cell that already reads so in the current
-- rows stays as the base has it, so that what hiding deleted remains an edit of hiding's.
WITH changes AS (
    SELECT row, labels, members.cells AS current_cells
    FROM $members AS members
    JOIN $labels AS labelled USING (person)
)
SELECT
    row,
    list_transform(
        cells,
        lambda cell, position: CASE
            WHEN labels IS NULL OR $places[position] = 0 THEN cell
            WHEN labels[$places[position]] IS NOT DISTINCT FROM current_cells[position] THEN cell
            ELSE labels[$places[position]]
        END
    ) AS cells
FROM $rows AS base
LEFT JOIN changes USING (row)
