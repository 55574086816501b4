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
