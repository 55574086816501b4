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
