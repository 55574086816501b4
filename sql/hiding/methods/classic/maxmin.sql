-- name: neighbours
-- The weakest border itemsets that hold each possible victim.
SELECT item, items, count
FROM (SELECT unnest(items) AS item, items, count FROM $border AS border) AS members
WHERE item IN (SELECT item FROM $choices AS choices)
QUALIFY row_number() OVER (PARTITION BY item ORDER BY count, items) <= $most

-- name: max_min
-- Proposals: the choice whose weakest neighbour is strongest, first from the baskets that lack
-- that neighbour, and of those from the shortest. The pattern nearest to hidden is first.
WITH weakest AS (
    SELECT item, min(count) AS count, arg_min(items, (count, items)) AS neighbour
    FROM $neighbours AS neighbours
    GROUP BY item
),
victims AS (
    SELECT secret, item, neighbour, (slack, secret) AS turn
    FROM $choices AS choices
    JOIN (SELECT secret, slack FROM $bounds AS bounds WHERE bound = 0) AS supports USING (secret)
    LEFT JOIN weakest USING (item)
    QUALIFY row_number() OVER (PARTITION BY secret ORDER BY count DESC NULLS FIRST, item) = 1
),
holders AS (
    SELECT secret, basket
    FROM (SELECT secret, unnest(neighbour) AS item, len(neighbour) AS size FROM victims) AS members
    JOIN $supporters AS supporters USING (secret)
    JOIN $lines AS lines USING (basket, item)
    GROUP BY secret, basket, size
    HAVING count(*) = size
)
SELECT secret, basket, item, turn, (holders.basket IS NOT NULL, length) AS cost
FROM victims
JOIN $supporters AS supporters USING (secret)
LEFT JOIN holders USING (secret, basket)

-- name: lower_neighbours
-- The neighbours after some removals.
WITH losses AS (
    SELECT items, count(*) AS loss
    FROM (SELECT DISTINCT basket, item, contents FROM $moves AS moves) AS removals
    JOIN (
        SELECT unnest(items) AS item, items
        FROM (SELECT DISTINCT items FROM $neighbours AS neighbours) AS watched
    ) AS members USING (item)
    WHERE list_has_all(contents, items)
    GROUP BY items
)
SELECT item, items, count - coalesce(loss, 0) AS count
FROM $neighbours AS neighbours
LEFT JOIN losses USING (items)

-- name: border
-- The border: the largest frequent itemsets that hold no exposed pattern.
WITH unavoidable AS (
    SELECT subsets.itemset
    FROM $sides AS sides
    SEMI JOIN $choices AS choices USING (secret)
    JOIN $subsets AS subsets ON subsets.item = sides.items[1]
    JOIN $itemsets AS itemsets USING (itemset)
    WHERE list_has_all(itemsets.items, sides.items)
),
survivors AS (
    SELECT itemset, items, count
    FROM $itemsets AS itemsets
    ANTI JOIN unavoidable USING (itemset)
    WHERE count >= $min_count
)
SELECT items, count
FROM survivors
WHERE itemset NOT IN (SELECT subset FROM $subsets AS subsets SEMI JOIN survivors USING (itemset))
