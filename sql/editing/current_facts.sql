-- The fact table with the edited baskets swapped for their present lines.
SELECT basket, item
FROM $facts AS facts
ANTI JOIN $before AS edited ON edited.basket = facts.basket
UNION ALL
SELECT basket, item FROM $after AS edited
