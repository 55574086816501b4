-- name: heaviest (portable)
-- The heaviest baskets go first: most hits of one item / 2 ^ (length - 1).
-- Halving a double is exact on every engine, as long as it does not underflow.
SELECT basket, -max(hits) * power(CAST(2 AS DOUBLE), 1 - least(length, 1000)) AS cost
FROM $hits AS hits
GROUP BY basket, length

-- name: hits (portable)
-- How many exposed patterns the removal of an item would take out of a basket.
SELECT supporters.basket, supporters.length, choices.item, count(*) AS hits
FROM $supporters AS supporters
JOIN $choices AS choices ON choices.secret = supporters.secret
GROUP BY supporters.basket, supporters.length, choices.item

-- name: busiest_items
-- Proposals: from each basket the item with the most hits, on behalf of every pattern that it hits.
WITH victims AS (
    SELECT basket, arg_min(item, (-hits, item)) AS item FROM $hits AS hits GROUP BY basket
)
SELECT secret, basket, item, 0 AS turn, cost
FROM $supporters AS supporters
JOIN victims USING (basket)
JOIN $choices AS choices USING (secret, item)
JOIN $costs AS costs USING (basket)

-- name: longest (portable)
-- The baskets with the most items go first.
SELECT DISTINCT basket, -length AS cost FROM $supporters AS supporters

-- name: drawn_items
-- Proposals: for each pattern in each basket, the item that hashes lowest together with the basket.
SELECT secret, basket, arg_min(item, md5(tie || ':' || item)) AS item, 0 AS turn, cost
FROM $supporters AS supporters
JOIN $choices AS choices USING (secret)
JOIN $costs AS costs USING (basket)
GROUP BY secret, basket, cost
