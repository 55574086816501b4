-- Proposals: the choice whose weakest neighbour is strongest, first from the baskets that lack
-- that neighbour, and of those from the shortest. The pattern nearest to hidden is first.
WITH weakest AS (
    SELECT item, min(count) AS count, arg_min(items, (count, items)) AS neighbour
    FROM $neighbours AS neighbours
    GROUP BY item
),
victims AS (
    SELECT goal, item, neighbour, (surplus, goal) AS turn
    FROM $choices AS choices
    JOIN $goals AS goals USING (goal)
    LEFT JOIN weakest USING (item)
    QUALIFY row_number() OVER (PARTITION BY goal ORDER BY count DESC NULLS FIRST, item) = 1
),
holders AS (
    SELECT goal, basket
    FROM (SELECT goal, unnest(neighbour) AS item, len(neighbour) AS size FROM victims) AS members
    JOIN $supporters AS supporters USING (goal)
    JOIN $lines AS lines USING (basket, item)
    GROUP BY goal, basket, size
    HAVING count(*) = size
)
SELECT goal, basket, item, turn, (holders.basket IS NOT NULL, length) AS cost
FROM victims
JOIN $supporters AS supporters USING (goal)
LEFT JOIN holders USING (goal, basket)
