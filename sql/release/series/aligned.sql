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
