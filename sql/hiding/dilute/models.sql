-- The baskets to copy for each antecedent. Those that can be copied whole come first: the ones
-- whose copies must lose items, or keep a sensitive pattern, serve only without them.
WITH struck AS (
    SELECT antecedent, basket, count(DISTINCT strike) AS strikes, count(*) - count(strike) AS kept
    FROM $spoilers AS spoilers
    GROUP BY antecedent, basket
),
possible AS (
    SELECT
        holders.antecedent,
        holders.basket,
        holders.tie,
        2 * coalesce(struck.kept, 0) + CASE WHEN struck.strikes > 0 THEN 1 ELSE 0 END AS flaws
    FROM $holders AS holders
    LEFT JOIN struck ON struck.antecedent = holders.antecedent AND struck.basket = holders.basket
    WHERE coalesce(struck.strikes, 0) < holders.length
        AND (holders.antecedent > 0 OR coalesce(struck.kept, 0) = 0)
),
best AS (SELECT antecedent, min(flaws) AS flaws FROM possible GROUP BY antecedent)
SELECT possible.antecedent, possible.basket, possible.tie
FROM possible
JOIN best ON best.antecedent = possible.antecedent AND best.flaws = possible.flaws
