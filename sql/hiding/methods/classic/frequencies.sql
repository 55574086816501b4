-- name: rarest_items
-- Victims: each pattern's rarest choice or, with a sign of -1, its commonest.
SELECT secret, arg_min(item, ($sign * count, item)) AS item, secret AS turn
FROM $choices AS choices
JOIN $counts AS counts USING (item)
GROUP BY secret

-- name: conflicts (portable)
-- The baskets that hold the fewest sensitive patterns go first or, with a sign of -1, the most.
SELECT basket, $sign * count(*) AS cost FROM $supporters AS supporters GROUP BY basket

-- name: shared_items
-- Victims: the choice that a pattern shares with the most others, and of those the rarest.
-- Patterns with one victim share a turn, the largest group first.
WITH groups AS (
    SELECT item, row_number() OVER (ORDER BY count(*) DESC, count, item) AS turn
    FROM $choices AS choices
    JOIN $counts AS counts USING (item)
    GROUP BY item, count
)
SELECT secret, arg_min(item, turn) AS item, min(turn) AS turn
FROM $choices AS choices
JOIN groups USING (item)
GROUP BY secret
