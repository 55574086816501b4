-- What each basket holds, leaving out attributes and categories.
WITH held AS (
    SELECT basket, count(*) AS size, list(item ORDER BY item) AS items
    FROM $facts AS facts
    WHERE item NOT IN (SELECT unnest($others::INTEGER[]))
    GROUP BY basket
)
SELECT basket, count(*) AS lines, coalesce(any_value(size), 0) AS size, any_value(items) AS items
FROM $rows AS source
LEFT JOIN held USING (basket)
GROUP BY basket
