-- The columns that describe a basket and not a line, with each basket's value.
WITH by_basket AS (
    SELECT
        basket, position, min(text) AS text, min(number) AS number,
        count(*) AS filled, min(text) = max(text) AS is_steady
    FROM $cells AS cells
    GROUP BY basket, position
)
SELECT basket, position, text, number
FROM by_basket
QUALIFY coalesce(avg(is_steady::INTEGER) FILTER (filled > 1) OVER (PARTITION BY position), 1) >= 0.9
