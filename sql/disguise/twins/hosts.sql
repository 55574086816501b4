-- The sampled baskets that are of their kind: they hold its other cues and lack its victims.
WITH fitting AS (
    SELECT sampled.kind, sampled.basket
    FROM $sampled AS sampled
    JOIN $kinds AS kinds ON kinds.kind = sampled.kind
    WHERE EXISTS (SELECT 1 FROM $telling AS held WHERE held.basket = sampled.basket AND item = cue_2)
        AND EXISTS (SELECT 1 FROM $telling AS held WHERE held.basket = sampled.basket AND item = cue_3)
        AND NOT EXISTS (
            SELECT 1 FROM $telling AS held WHERE held.basket = sampled.basket AND item = victim_1
        )
        AND NOT EXISTS (
            SELECT 1 FROM $telling AS held WHERE held.basket = sampled.basket AND item = victim_2
        )
)
SELECT fitting.kind, fitting.basket, baskets.tie, baskets.length, baskets.weight, baskets.marks
FROM fitting
JOIN $baskets AS baskets ON baskets.basket = fitting.basket
