-- Every rule that can be mined on either side.
WITH shared AS (SELECT *, coalesce(old, -new) AS id FROM $itemsets AS itemsets),
renumbered AS (
    SELECT whole.id AS whole, side.id AS side, count, count / antecedent_count AS confidence
    FROM $after AS after
    JOIN shared AS whole ON whole.new = after.itemset
    JOIN shared AS side ON side.new = after.antecedent
),
matched AS (
    SELECT
        coalesce(before.itemset, after.whole) AS whole,
        coalesce(before.antecedent, after.side) AS side,
        before.count AS count_before,
        after.count AS count_after,
        before.count / before.antecedent_count AS confidence_before,
        after.confidence AS confidence_after
    FROM $before AS before
    FULL JOIN renumbered AS after ON after.whole = before.itemset AND after.side = before.antecedent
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
    matched.* EXCLUDE (whole, side),
    CASE
        WHEN matched.count_before IS NULL THEN 'ghost'
        WHEN matched.count_after IS NOT NULL THEN 'kept'
        WHEN whole.doomed OR named.whole IS NOT NULL THEN 'hidden'
        ELSE 'lost'
    END AS fate
FROM matched
JOIN shared AS whole ON whole.id = matched.whole
JOIN shared AS side ON side.id = matched.side
LEFT JOIN named ON named.whole = matched.whole AND named.side = matched.side
