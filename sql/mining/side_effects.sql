-- name: itemset_fates
-- Every itemset that is frequent on either side. What holds a sensitive itemset has to go, so it
-- is hidden and not lost.
WITH secret_items AS (
    SELECT items AS secret, unnest(items) AS item FROM $sensitive AS sensitive WHERE antecedent = []
),
unavoidable AS (
    SELECT DISTINCT itemset
    FROM (SELECT itemset, unnest(items) AS item FROM $before AS before) AS members
    JOIN secret_items USING (item)
    GROUP BY itemset, secret
    HAVING count(*) = len(secret)
)
SELECT
    before.itemset AS old,
    after.itemset AS new,
    items,
    before.count AS count_before,
    after.count AS count_after,
    CASE
        WHEN before.itemset IS NULL THEN 'ghost'
        WHEN after.itemset IS NOT NULL THEN 'kept'
        WHEN unavoidable.itemset IS NOT NULL THEN 'hidden'
        ELSE 'lost'
    END AS fate,
    unavoidable.itemset IS NOT NULL AS unavoidable
FROM $before AS before
FULL JOIN $after AS after USING (items)
LEFT JOIN unavoidable ON unavoidable.itemset = before.itemset

-- name: rule_fates
-- Every rule that can be mined on one side only, as it is measured there.
WITH shared AS (SELECT *, coalesce(old, -new) AS id FROM $itemsets AS itemsets),
original AS NOT MATERIALIZED (
    SELECT itemset AS whole, antecedent AS side, count, antecedent_count FROM $before AS before
),
released AS (
    SELECT whole.id AS whole, side.id AS side, count, antecedent_count
    FROM $after AS after
    JOIN shared AS whole ON whole.new = after.itemset
    JOIN shared AS side ON side.new = after.antecedent
),
matched AS (
    SELECT *, false AS is_new FROM original ANTI JOIN released USING (whole, side)
    UNION ALL
    SELECT *, true FROM released ANTI JOIN original USING (whole, side)
),
covered AS (
    SELECT id FROM (SELECT id, unnest(items) AS item FROM shared) AS members SEMI JOIN $covered AS listed USING (item)
),
named AS (
    SELECT whole.id AS whole, side.id AS side
    FROM $sensitive AS sensitive
    JOIN shared AS whole ON whole.items = sensitive.items
    JOIN shared AS side ON side.items = sensitive.antecedent
)
SELECT
    side.items AS antecedent,
    list_filter(whole.items, lambda item: NOT list_contains(side.items, item)) AS consequent,
    matched.count,
    matched.count / antecedent_count AS confidence,
    CASE
        WHEN is_new THEN 'ghost'
        WHEN whole.unavoidable OR named.whole IS NOT NULL OR whole.id IN (FROM covered) THEN 'hidden'
        ELSE 'lost'
    END AS fate
FROM matched
JOIN shared AS whole ON whole.id = matched.whole
JOIN shared AS side ON side.id = matched.side
LEFT JOIN named ON named.whole = matched.whole AND named.side = matched.side

-- name: tally_fates
-- How many patterns met each fate.
SELECT fate, count(*) AS patterns FROM $fates AS fates GROUP BY fate

-- name: harmed_itemsets
-- Lost and ghost itemsets, shaped like rules with no antecedent.
SELECT
    fate,
    CAST([] AS INTEGER[]) AS antecedent,
    items AS consequent,
    coalesce(count_before, count_after) AS count,
    CAST(NULL AS DOUBLE) AS confidence
FROM $fates AS fates
WHERE fate IN ('lost', 'ghost')

-- name: harmed_rules
-- Lost and ghost rules.
SELECT fate, antecedent, consequent, count, confidence FROM $fates AS fates WHERE fate <> 'hidden'

-- name: worst_harm
-- The commonest patterns of one fate: rules where rules were mined, else itemsets.
SELECT antecedent, consequent
FROM $harm AS harm
WHERE fate = $fate AND (len(antecedent) > 0) = $rules
ORDER BY count DESC, antecedent, consequent
LIMIT $most
