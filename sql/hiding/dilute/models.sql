-- The baskets to copy for each antecedent, with the items that a copy must lose so that it holds no
-- sensitive pattern. Those that can be copied whole come first: the others serve only without them.
WITH lengths AS (SELECT basket, count(*) AS length FROM $facts AS facts GROUP BY basket),
holders AS (
    SELECT goal AS antecedent, basket, length, tie FROM $holders AS holders
    UNION ALL
    SELECT 0, basket, length, CAST('0x' || substr(md5(id), 1, 15) AS BIGINT)
    FROM lengths
    JOIN $ids AS ids USING (basket)
),
choices AS (
    SELECT
        holders.antecedent,
        basket,
        first(spoilers.item ORDER BY in_antecedent, spoilers.item)
            FILTER (NOT locked AND members.item IS NULL) AS strike
    FROM holders
    JOIN $spoilers AS spoilers USING (basket)
    LEFT JOIN $members AS members
        ON members.antecedent = holders.antecedent AND members.item = spoilers.item
    GROUP BY holders.antecedent, basket, goal
),
struck AS (
    SELECT antecedent, basket, list_distinct(list(strike)) AS strikes, count(*) - count(strike) AS kept
    FROM choices
    GROUP BY antecedent, basket
),
possible AS (
    SELECT antecedent, basket, tie, coalesce(strikes, []) AS strikes, coalesce(kept, 0) AS kept
    FROM holders
    LEFT JOIN struck USING (antecedent, basket)
    WHERE coalesce(len(strikes), 0) < length
)
SELECT antecedent, basket, tie, strikes
FROM possible
QUALIFY rank() OVER (PARTITION BY antecedent ORDER BY kept, len(strikes) > 0) = 1
    AND (antecedent > 0 OR kept = 0)
