-- name: harmed
-- The commonest lost and ghost patterns: rules where rules were mined, else itemsets.
SELECT antecedent, consequent, fate, count, confidence
FROM $harm AS harm
WHERE (len(antecedent) > 0) = $rules
ORDER BY count DESC, antecedent, consequent
LIMIT $most

-- name: item_changes
-- By how many baskets each item's count changed, if it did.
SELECT item, CAST(sum(if(present, 1, -1)) AS BIGINT) AS change
FROM $edits AS edits
GROUP BY item
HAVING change <> 0

-- name: kept
-- The release's rules that are no ghosts, by the numbers of their itemsets.
WITH ghosts AS MATERIALIZED (
    SELECT if_side.itemset AS antecedent, then_side.itemset AS consequent
    FROM $harm AS harm
    JOIN $itemsets AS if_side ON if_side.items = harm.antecedent
    JOIN $itemsets AS then_side ON then_side.items = harm.consequent
    WHERE fate = 'ghost'
)
SELECT rules.*, whole.count, whole.count / if_side.count AS confidence
FROM $rules AS rules
JOIN $itemsets AS whole ON whole.itemset = rules.itemset
JOIN $itemsets AS if_side ON if_side.itemset = rules.antecedent
ANTI JOIN ghosts ON ghosts.antecedent = rules.antecedent AND ghosts.consequent = rules.consequent

-- name: points
-- Where rules lie in a plot. Those too close to tell apart share a point.
WITH rules AS (
    SELECT fate, count, confidence FROM $harm AS harm WHERE len(antecedent) > 0
    UNION ALL
    SELECT 'kept', count, confidence FROM $kept AS kept
)
SELECT fate, min(count) AS count, round(min(confidence), 3) AS confidence
FROM rules
GROUP BY fate, round(150 * ln(rules.count)), round(300 * rules.confidence)
ORDER BY ALL

-- name: neighbours
-- The rules nearest to some items: those with most of them and fewest others, harmed ones first.
-- Few of the kept rules can be among them, and only those get their labels.
WITH near_itemsets AS (
    SELECT itemset, len(items) - 2 * len(list_intersect(items, $items)) AS distance
    FROM $itemsets AS itemsets
    WHERE list_has_any(items, $items)
),
near_kept AS MATERIALIZED (
    SELECT * FROM $kept AS kept JOIN near_itemsets USING (itemset)
    ORDER BY distance, count DESC, antecedent, consequent
    LIMIT $most
),
rules AS (
    SELECT
        antecedent, consequent, fate, count, confidence,
        len(antecedent || consequent) - 2 * len(list_intersect(antecedent || consequent, $items)) AS distance
    FROM $harm AS harm
    WHERE len(antecedent) > 0 AND (list_has_any(antecedent, $items) OR list_has_any(consequent, $items))
    UNION ALL
    SELECT if_side.items, then_side.items, 'kept', near_kept.count, confidence, distance
    FROM near_kept
    JOIN $itemsets AS if_side ON if_side.itemset = near_kept.antecedent
    JOIN $itemsets AS then_side ON then_side.itemset = near_kept.consequent
)
SELECT list_sort(antecedent) AS antecedent, list_sort(consequent) AS consequent, fate, count, confidence
FROM rules
ORDER BY distance, fate = 'kept', count DESC, 1, 2
LIMIT $most
