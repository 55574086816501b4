-- Proposals: from each basket the item with the most hits, on behalf of every pattern that it hits.
WITH victims AS (
    SELECT basket, arg_min(item, (-hits, item)) AS item FROM $hits AS hits GROUP BY basket
)
SELECT goal, basket, item, 0 AS turn, cost
FROM $supporters AS supporters
JOIN victims USING (basket)
JOIN $choices AS choices USING (goal, item)
JOIN $costs AS costs USING (basket)
