-- name: served (portable)
-- The antecedents that have models.
SELECT DISTINCT antecedent FROM $models AS models

-- name: shortlist (portable)
-- As many models as there are fakes to make, those that were copied least before the others. A
-- model has a row for each item that its copy must lose.
WITH uses AS (SELECT model, count(*) AS uses FROM $earlier AS earlier GROUP BY model),
queued AS (
    SELECT
        models.antecedent,
        models.basket,
        needs.need,
        row_number() OVER (
            PARTITION BY models.antecedent ORDER BY coalesce(uses.uses, 0), models.tie, models.basket
        ) AS turn
    FROM $models AS models
    JOIN $needs AS needs ON needs.antecedent = models.antecedent
    LEFT JOIN uses ON uses.model = models.basket
)
SELECT queued.antecedent, queued.basket, queued.need, queued.turn, exclusions.strike
FROM queued
LEFT JOIN $exclusions AS exclusions
    ON exclusions.antecedent = queued.antecedent AND exclusions.basket = queued.basket
WHERE queued.turn <= queued.need

-- name: fakes
-- The new fakes. The shortlisted models take turns.
WITH queued AS (
    SELECT
        antecedent,
        basket,
        need,
        turn,
        list_distinct(list(strike)) AS strikes,
        count(*) OVER (PARTITION BY antecedent) AS models
    FROM $shortlist AS shortlist
    GROUP BY antecedent, basket, need, turn
),
repeated AS (SELECT *, unnest(range(turn, need + 1, models)) AS number FROM queued)
SELECT $first - 1 + row_number() OVER (ORDER BY antecedent, number) AS basket, basket AS model, strikes
FROM repeated

-- name: strikes
-- As edits, the items that the fakes lose.
SELECT basket, unnest(strikes) AS item, false AS present FROM $fakes AS fakes

-- name: copies
-- Each fake and its model.
SELECT basket, model FROM $fakes AS fakes

-- name: holders (portable)
-- The real baskets that hold each antecedent. All of them hold the empty one, which is number 0.
WITH lengths AS (SELECT basket, count(*) AS length FROM $facts AS facts GROUP BY basket)
SELECT secret AS antecedent, basket, length, tie FROM $holders AS holders
UNION ALL
SELECT 0, lengths.basket, lengths.length, $tie
FROM lengths
JOIN $ids AS ids ON ids.basket = lengths.basket

-- name: exclusions (portable)
-- For each sensitive pattern that a holder has, the item that its copy must lose: the first of the
-- consequent, else of the pattern's antecedent. It is NULL if none may go.
WITH choices AS (
    SELECT
        holders.antecedent,
        holders.basket,
        supporters.secret,
        secret_items.in_antecedent,
        CASE WHEN NOT secret_items.locked AND members.item IS NULL THEN secret_items.item END AS item
    FROM $holders AS holders
    JOIN $supporters AS supporters ON supporters.basket = holders.basket
    JOIN $secret_items AS secret_items ON secret_items.secret = supporters.secret
    LEFT JOIN $members AS members
        ON members.antecedent = holders.antecedent AND members.item = secret_items.item
)
SELECT
    antecedent,
    basket,
    coalesce(min(CASE WHEN NOT in_antecedent THEN item END), min(item)) AS strike
FROM choices
GROUP BY antecedent, basket, secret

-- name: models (portable)
-- The baskets to copy for each antecedent. Those that can be copied whole come first: the ones
-- whose copies must lose items, or keep a sensitive pattern, serve only without them.
WITH struck AS (
    SELECT antecedent, basket, count(DISTINCT strike) AS strikes, count(*) - count(strike) AS kept
    FROM $exclusions AS exclusions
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
