-- Totals of prices that the data lacks: equal baskets have equal values, and larger ones larger.
WITH valued AS (
    SELECT position, number, size, items
    FROM $steady AS steady
    JOIN $contents AS contents USING (basket)
    WHERE number IS NOT NULL AND size > 0
),
alike AS (
    SELECT position, count(*) - 1 AS repeats, count(DISTINCT number) - 1 AS others
    FROM valued
    GROUP BY position, items
)
SELECT position FROM alike GROUP BY position
HAVING sum(repeats) >= 5 AND sum(others) <= 0.1 * sum(repeats)
INTERSECT
SELECT position FROM valued GROUP BY position HAVING corr(number, size) BETWEEN 0.3 AND 1.1
