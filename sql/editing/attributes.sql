-- name: start_rows (portable)
-- The rows that the listed baskets start from.
SELECT located.row, listed.basket, located.cells
FROM $located AS located
JOIN $of AS listed ON listed.model = located.basket

-- name: follow_lines
-- A basket keeps an attribute while a row that holds it is left. A row goes with its item.
WITH meant AS (
    SELECT row, basket, item, list_contains($attributes, item) AS is_attribute
    FROM $mentions AS mentions
    JOIN $spellings AS spellings USING (spelling)
),
gone AS (SELECT row, basket FROM meant ANTI JOIN $lines AS lines USING (basket, item) WHERE NOT is_attribute)
SELECT basket, item FROM $lines AS lines WHERE NOT list_contains($attributes, item)
UNION
SELECT basket, item FROM meant ANTI JOIN gone USING (row, basket) WHERE is_attribute
