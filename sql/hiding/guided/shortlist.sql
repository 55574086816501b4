-- The shortest supporters of each goal. `spare` is how far a basket lies beyond the depth that a
-- need calls for. A basket of one item comes last, as an edit may empty it.
WITH ranked AS (
    SELECT
        goal,
        basket,
        tie,
        row_number() OVER (
            PARTITION BY goal ORDER BY CASE WHEN length = 1 THEN 1 ELSE 0 END, length, tie
        ) AS place
    FROM $supporters AS supporters
)
SELECT ranked.basket, ranked.tie, min(ranked.place - quotas.depth) AS spare
FROM ranked
JOIN $quotas AS quotas ON quotas.goal = ranked.goal
WHERE ranked.place <= quotas.depth OR ranked.place <= $spare
GROUP BY ranked.basket, ranked.tie
