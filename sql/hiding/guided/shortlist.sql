-- The shortest supporters of each goal. A basket of one item comes last: an edit would empty it.
WITH ranked AS (
    SELECT
        goal,
        basket,
        length,
        tie,
        row_number() OVER (
            PARTITION BY goal ORDER BY CASE WHEN length = 1 THEN 1 ELSE 0 END, length, tie
        ) AS place
    FROM $supporters AS supporters
)
SELECT ranked.goal, ranked.basket, ranked.length, ranked.tie
FROM ranked
JOIN $quotas AS quotas ON quotas.goal = ranked.goal
WHERE ranked.place <= quotas.fetched
