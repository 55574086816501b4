-- The cues and victims in the untouched baskets. All of them hold item 0.
WITH items AS (
    SELECT victim_1 AS item FROM $kinds AS kinds
    UNION SELECT victim_2 FROM $kinds AS kinds
    UNION SELECT cue_1 FROM $kinds AS kinds
    UNION SELECT cue_2 FROM $kinds AS kinds
    UNION SELECT cue_3 FROM $kinds AS kinds
),
free AS (SELECT basket, tie & 1023 AS bucket FROM $baskets AS baskets WHERE NOT edited)
SELECT facts.basket, facts.item, free.bucket
FROM $facts AS facts
JOIN items ON items.item = facts.item
JOIN free ON free.basket = facts.basket
UNION ALL
SELECT basket, 0, bucket FROM free
