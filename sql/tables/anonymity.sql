-- name: regroup
-- Labels by the people of other rows: each goes to whoever its person's first row belongs to there.
SELECT members.person, labels
FROM $labels AS labelled
JOIN $members AS members ON members.row = labelled.person

-- name: own_labels
-- Each row's own cells at the given positions, as labels.
SELECT row AS person, list_select(cells, $positions) AS labels FROM $rows AS source

-- name: first_rows
-- The rows up to a number.
SELECT row, cells FROM $rows AS source WHERE row <= $last

-- name: pad
-- The base's rows, then fake people who fill each small class: its own cells at the given
-- positions, and the rest from a person whom the secret draws. A fake basket's id only tells it
-- apart until an encoding renumbers all baskets.
WITH people AS (
    SELECT person, row_number() OVER (ORDER BY person) - 1 AS seat, list_select(cells, $positions) AS labels
    FROM $members AS members
    WHERE row = person
),
classes AS (
    SELECT labels, min(person) AS first_person, count(*) AS size FROM people GROUP BY ALL HAVING size < $k
),
wanted AS (SELECT labels, first_person, unnest(range(size, $k)) AS filling FROM classes),
fakes AS (
    SELECT labels, sha256(concat_ws(':', $secret, $last, first_person, filling)) AS draw FROM wanted
)
SELECT row, cells FROM $rows AS base
UNION ALL
SELECT
    $last + row_number() OVER (ORDER BY draw, donated.row),
    list_transform(
        donated.cells,
        lambda cell, position: CASE
            WHEN position = $id_position THEN draw
            WHEN $places[position] = 0 THEN cell
            ELSE fakes.labels[$places[position]]
        END
    )
FROM fakes
JOIN people AS donors ON donors.seat = CAST('0x' || substr(draw, 1, 15) AS BIGINT) % $people
JOIN $members AS donated ON donated.person = donors.person
