-- Each person's numbers at the given positions, NULL where one is missing.
SELECT
    person,
    list_select(cells, $positions) AS cells,
    list_transform(
        list_select(cells, $positions), lambda cell: TRY_CAST(nullif(trim(cell), $missing) AS DOUBLE)
    ) AS numbers
FROM $members AS members
WHERE row = person
