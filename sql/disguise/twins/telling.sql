-- The cues and victims in the baskets that are neither edited nor twins. All of them hold item 0.
WITH items AS (
    SELECT victim_1 AS item FROM $kinds AS kinds
    UNION SELECT victim_2 FROM $kinds AS kinds
    UNION SELECT cue_1 FROM $kinds AS kinds
    UNION SELECT cue_2 FROM $kinds AS kinds
    UNION SELECT cue_3 FROM $kinds AS kinds
),
free AS (
    SELECT basket, length, size, tie
    FROM $baskets AS baskets
    WHERE NOT edited AND NOT EXISTS (SELECT 1 FROM $pairs AS pairs WHERE pairs.twin = baskets.basket)
)
SELECT facts.basket, facts.item, free.length, free.size, free.tie
FROM $facts AS facts
JOIN items ON items.item = facts.item
JOIN free ON free.basket = facts.basket
UNION ALL
SELECT basket, 0, length, size, tie FROM free
