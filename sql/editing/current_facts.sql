-- The fact table with the edited baskets swapped for their present lines.
SELECT basket, item
FROM $facts AS facts
WHERE NOT EXISTS (SELECT 1 FROM $before AS edited WHERE edited.basket = facts.basket)
UNION ALL
SELECT basket, item FROM $after AS edited
