-- name: first_items
-- Victims: an item that the owner hides if the pattern has one, or else its first.
SELECT
    secret,
    arg_min(item, (NOT list_contains(CAST($hidden AS INTEGER[]), item), item)) AS item,
    secret AS turn
FROM $choices AS choices
GROUP BY secret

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
WHERE secret IN (SELECT secret FROM $choices AS choices)
GROUP BY item

-- name: clustered_items
-- Victims: each pattern's most sensitive choice. Patterns with one consequent share a turn, and
-- the group whose patterns' items have the greatest sum of sensitivities is first.
WITH victims AS (
    SELECT secret, arg_min(item, (-sensitivity, item)) AS item
    FROM $choices AS choices
    JOIN $sensitivities AS sensitivities USING (item)
    GROUP BY secret
),
clusters AS (
    SELECT consequent, row_number() OVER (ORDER BY sum(sensitivity) DESC, consequent) AS turn
    FROM $members AS members
    SEMI JOIN victims USING (secret)
    JOIN $sides AS sides USING (secret)
    JOIN $sensitivities AS sensitivities USING (item)
    GROUP BY consequent
)
SELECT secret, item, turn
FROM victims
JOIN $sides AS sides USING (secret)
JOIN clusters USING (consequent)
