-- name: with_cells_of
-- The base's rows with other rows' cells in the given places.
SELECT
    row,
    list_transform(base.cells, lambda cell, n: if($places[n] = 0 OR other.cells IS NULL, cell, other.cells[n]))
        AS cells
FROM $rows AS base
LEFT JOIN $others AS other USING (row)

-- name: stand_ins
-- For each line that hiding deleted, the cells of a line of the same person that is left.
WITH leaders AS (
    SELECT person, arg_min(cells, row) AS cells
    FROM $members AS members
    SEMI JOIN $counted AS counted USING (row)
    GROUP BY person
)
SELECT row, leaders.cells
FROM $members AS members
JOIN leaders USING (person)
ANTI JOIN $counted AS counted USING (row)

-- name: first_rows
-- The rows up to a number.
SELECT row, cells FROM $rows AS source WHERE row <= $last
