-- name: first_items
-- Victims: an item that the owner hides if the pattern has one, or else its first.
SELECT
    goal,
    arg_min(item, (NOT list_contains(CAST($hidden AS INTEGER[]), item), item)) AS item,
    goal AS turn
FROM $choices AS choices
GROUP BY goal

-- name: most_sensitive (portable)
-- The baskets whose items have the greatest sum of sensitivities go first.
SELECT lines.basket, -sum(sensitivities.sensitivity) AS cost
FROM $lines AS lines
JOIN $sensitivities AS sensitivities ON sensitivities.item = lines.item
WHERE lines.basket IN (SELECT basket FROM $supporters AS supporters)
GROUP BY lines.basket

-- name: sensitivities (portable)
-- An item's sensitivity is the number of exposed patterns that hold it.
SELECT item, count(*) AS sensitivity
FROM $members AS members
WHERE goal IN (SELECT goal FROM $choices AS choices)
GROUP BY item

-- name: clustered_items
-- Victims: each pattern's most sensitive choice. Patterns with one consequent share a turn, and
-- the group whose patterns' items have the greatest sum of sensitivities is first.
WITH victims AS (
    SELECT goal, arg_min(item, (-sensitivity, item)) AS item
    FROM $choices AS choices
    JOIN $sensitivities AS sensitivities USING (item)
    GROUP BY goal
),
clusters AS (
    SELECT consequent, row_number() OVER (ORDER BY sum(sensitivity) DESC, consequent) AS turn
    FROM $members AS members
    SEMI JOIN victims USING (goal)
    JOIN $sides AS sides USING (goal)
    JOIN $sensitivities AS sensitivities USING (item)
    GROUP BY consequent
)
SELECT goal, item, turn
FROM victims
JOIN $sides AS sides USING (goal)
JOIN clusters USING (consequent)
