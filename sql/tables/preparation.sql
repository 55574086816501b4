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
