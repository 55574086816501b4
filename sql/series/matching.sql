-- name: merged (portable)
-- What a reader of several copies has: each line that is in any of them.
SELECT DISTINCT basket, item FROM $lines AS lines

-- name: baskets (portable)
-- The distinct baskets of some rows.
SELECT DISTINCT basket FROM $source AS source

-- name: rekeyed
-- Lines under the item keys of another vocabulary.
SELECT basket, CAST($keys AS INTEGER[])[item] AS item FROM $lines AS lines

-- name: moved
-- Rows under their baskets' places. A fake basket has none, and moves to the room for its file's
-- fakes: padding, whose keys follow the real ones, to even keys, and copies to odd ones.
SELECT source.* REPLACE (
    coalesce(
        places.place,
        $room + 2 * (source.basket % $first_fake) + source.basket // $first_fake
    ) AS basket
)
FROM $source AS source
LEFT JOIN $places AS places USING (basket)

-- name: marks
-- Baskets in their order, each marked by its id or else by what it holds. `plain_mark` ignores
-- how an id is spelled.
WITH contents AS (
    SELECT basket, list_sort(list(item)) AS items
    FROM $lines AS lines
    WHERE NOT $by_id AND item NOT IN (SELECT unnest(CAST($derived AS INTEGER[])))
    GROUP BY basket
)
SELECT
    basket,
    row_number() OVER (ORDER BY basket) AS place,
    CASE WHEN $by_id THEN hash(ids.id) ELSE hash(contents.items) END AS mark,
    CASE WHEN $by_id THEN hash($plain_id) END AS plain_mark,
    coalesce(contents.items, []) AS items
FROM $ids AS ids
LEFT JOIN contents USING (basket)

-- name: places
-- Each basket's place among all baskets.
SELECT basket, place FROM $placed AS placed

-- name: aligned
-- Baskets without ids, paired by row with known ones. Landmarks that both sides have say how far
-- the rows are shifted. A changed basket is paired if the stretch around it mostly agrees.
WITH anchors AS (
    SELECT own.place, theirs.place - own.place AS shift
    FROM $own_landmarks AS own
    JOIN $known_landmarks AS theirs USING (run)
),
stretches AS (
    SELECT
        basket, place, items,
        count(shift) OVER (ORDER BY place) AS stretch,
        last_value(shift IGNORE NULLS) OVER (ORDER BY place) AS shift_before,
        last_value(shift IGNORE NULLS) OVER (ORDER BY place DESC) AS shift_after
    FROM $marked AS marked
    LEFT JOIN anchors USING (place)
),
guesses AS (
    SELECT *, unnest(list_distinct([shift_before, shift_after, 0])) AS shift FROM stretches
),
pairs AS (
    SELECT
        guesses.basket, known.place, stretch, shift,
        list_position([shift_before, shift_after, 0], shift) AS preference,
        CASE
            WHEN guesses.items = known.items THEN 1
            WHEN list_has_all(guesses.items, known.items) THEN 0.5
            WHEN list_has_all(known.items, guesses.items) THEN 0.5
            ELSE 0
        END AS likeness
    FROM guesses
    JOIN $known AS known ON known.place = guesses.place + guesses.shift
),
credible AS (
    SELECT *, avg(likeness) OVER (PARTITION BY stretch, shift) >= 0.5 AS agrees
    FROM pairs
    QUALIFY likeness = 1 OR agrees
),
best AS (
    SELECT * FROM credible
    QUALIFY row_number() OVER (PARTITION BY basket ORDER BY agrees DESC, likeness DESC, preference) = 1
)
SELECT basket, place FROM best
QUALIFY row_number() OVER (
    PARTITION BY place ORDER BY agrees DESC, likeness DESC, preference, basket
) = 1

-- name: landmarks
-- The runs of five baskets that occur only once, each with the place where it starts.
WITH runs AS (
    SELECT
        place,
        hash(
            mark, lead(mark, 1) OVER onward, lead(mark, 2) OVER onward,
            lead(mark, 3) OVER onward, lead(mark, 4) OVER onward
        ) AS run
    FROM $marked AS marked
    WINDOW onward AS (ORDER BY place)
    QUALIFY lead(mark, 4) OVER onward IS NOT NULL
)
SELECT run, min(place) AS place FROM runs GROUP BY run HAVING count(*) = 1

-- name: alike
-- The pairs so far, and more: each other basket with an unpaired known one of the same mark.
WITH own AS (
    SELECT basket, if($plainly, plain_mark, mark) AS label,
        row_number() OVER (PARTITION BY label ORDER BY place) AS occurrence
    FROM $marked AS marked
    ANTI JOIN $pairs AS pairs USING (basket)
),
theirs AS (
    SELECT place, if($plainly, plain_mark, mark) AS label,
        row_number() OVER (PARTITION BY label ORDER BY place) AS occurrence
    FROM $known AS known
    ANTI JOIN $pairs AS pairs USING (place)
)
SELECT basket, place FROM own JOIN theirs USING (label, occurrence)
UNION ALL
SELECT basket, place FROM $pairs AS pairs

-- name: newcomers
-- The baskets that no known one is paired with, placed after all of those.
SELECT basket, $last + row_number() OVER (ORDER BY basket) AS place, mark, plain_mark, items
FROM $marked AS marked
ANTI JOIN $pairs AS pairs USING (basket)

-- name: own_keys
-- Places as the keys of one data set's baskets. The baskets that it lacks lie far beyond them.
SELECT places.basket, coalesce(own.basket, $far + places.place) AS place
FROM $places AS places
LEFT JOIN $own AS own USING (place)

-- name: as_ids
-- Places in the role of ids.
SELECT basket, CAST(place AS VARCHAR) AS id FROM $places AS places

-- name: own_places (portable)
-- Each basket in the place of its own key.
SELECT basket, basket AS place FROM $ids AS ids
