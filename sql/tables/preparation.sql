-- name: count_people
-- The number of people.
SELECT count(*) AS total FROM $members AS members WHERE row = person

-- name: sample
-- The rows of the baskets whose numbers hash lowest, counted from 1 again.
WITH chosen AS (
    SELECT person
    FROM $members AS members
    WHERE row = person
    ORDER BY md5(CAST(person AS VARCHAR))
    LIMIT $wanted
)
SELECT row_number() OVER (ORDER BY row) AS row, cells
FROM $members AS members
SEMI JOIN chosen USING (person)

-- name: impute
-- The rows with each missing cell filled, in the positions that have a filling.
SELECT
    row,
    list_transform(
        cells,
        lambda cell, position:
            if(trim(coalesce(cell, '')) IN ('', $missing), coalesce($fillings[position], cell), cell)
    ) AS cells
FROM $rows AS source

-- name: bin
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

-- name: mean
-- The mean of a numeric column. Summing in order gives the same digits on any number of threads.
SELECT list_sum(list_sort(list(number * total))) / sum(total) AS mean
FROM $spellings AS spellings
WHERE place = $place AND trim(spelling) <> $missing AND number IS NOT NULL
