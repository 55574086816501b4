-- The sampled baskets that are of their kind: they hold its other cues and lack its victims.
SELECT kind, basket, length, draw, tie
FROM $sampled AS sampled
WHERE EXISTS (SELECT 1 FROM $telling AS held WHERE held.basket = sampled.basket AND item = cue_2)
    AND EXISTS (SELECT 1 FROM $telling AS held WHERE held.basket = sampled.basket AND item = cue_3)
    AND NOT EXISTS (
        SELECT 1 FROM $telling AS held WHERE held.basket = sampled.basket AND item = victim_1
    )
    AND NOT EXISTS (
        SELECT 1 FROM $telling AS held WHERE held.basket = sampled.basket AND item = victim_2
    )
