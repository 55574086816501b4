-- The cues and victims in untouched baskets. All of them hold item 0.
WITH items AS (
    SELECT victim_1 AS item FROM $kinds AS kinds
    UNION SELECT victim_2 FROM $kinds AS kinds
    UNION SELECT cue_1 FROM $kinds AS kinds
    UNION SELECT cue_2 FROM $kinds AS kinds
    UNION SELECT cue_3 FROM $kinds AS kinds
)
SELECT facts.basket, facts.item, baskets.length, baskets.tie
FROM $facts AS facts
JOIN items ON items.item = facts.item
JOIN $baskets AS baskets ON baskets.basket = facts.basket
WHERE NOT baskets.edited
UNION ALL
SELECT basket, 0, length, tie FROM $baskets AS baskets WHERE NOT edited
