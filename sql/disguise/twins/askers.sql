-- The baskets that lost an item, as they look now. They are numbered by victim, and then at random.
WITH victims AS (
    SELECT basket, min(item) AS low, max(item) AS high FROM $removed AS removed GROUP BY basket
)
SELECT
    row_number() OVER (ORDER BY low, tie) - 1 AS asker,
    basket,
    tie,
    low,
    high,
    coalesce(length, 0) AS length,
    coalesce(weight, 0) AS weight,
    coalesce(marks, 0) AS marks
FROM victims
JOIN $edited AS edited USING (basket)
LEFT JOIN $looks AS looks USING (basket)
ORDER BY asker
