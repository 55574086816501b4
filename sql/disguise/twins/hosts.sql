-- The sampled baskets that are of their kind: they hold its other cues and lack its victims. Each
-- kind draws them in an order of its own, so that few choose the same.
SELECT sampled.kind, basket, size, ((tie >> 10) + sampled.kind * 648055) & 1048575 AS draw, tie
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
