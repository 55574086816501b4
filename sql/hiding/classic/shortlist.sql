-- All that is held by the baskets that some pattern would turn to first, with room to spare.
WITH supporters AS (
    SELECT held.goal, held.basket, held.length, held.tie, shielded.basket IS NOT NULL AS spared
    FROM $supporters AS held
    LEFT JOIN (SELECT DISTINCT basket FROM $protected AS protected) AS shielded
        ON shielded.basket = held.basket
),
queues AS (
    SELECT
        supporters.basket,
        needs.need,
        row_number() OVER (
            PARTITION BY supporters.goal
            ORDER BY supporters.spared OR supporters.length = 1, costs.cost, supporters.tie
        ) AS place
    FROM supporters
    JOIN $needs AS needs ON needs.goal = supporters.goal
    JOIN $costs AS costs ON costs.basket = supporters.basket
)
SELECT goal, basket, length, tie, spared
FROM supporters
WHERE basket IN (SELECT basket FROM queues WHERE place <= 2 * need + $spare)
