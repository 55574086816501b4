-- name: typical_count (portable)
-- The count of the item that a line drawn at random names, on average.
SELECT sum(CAST(count AS DOUBLE) * count) / sum(CAST(count AS DOUBLE)) AS typical FROM $counts AS counts

-- name: near
-- The itemsets that hold a changing item: the shortest, then those nearest the support threshold.
WITH members AS (SELECT itemset, unnest(items) AS item FROM $itemsets AS itemsets),
changing AS (SELECT DISTINCT itemset FROM members SEMI JOIN $keys AS keys USING (item)),
secret_items AS (SELECT DISTINCT items AS secret, unnest(items) AS item FROM $secrets AS secrets),
telling AS (
    SELECT DISTINCT itemset
    FROM members
    JOIN secret_items USING (item)
    GROUP BY itemset, secret
    HAVING count(*) = len(secret)
)
SELECT itemset, count, telling.itemset IS NULL AS is_innocent
FROM $itemsets AS itemsets
SEMI JOIN changing USING (itemset)
LEFT JOIN telling USING (itemset)
WHERE size > 1
ORDER BY size > 2, abs(count - $min_count), itemset
LIMIT $most

-- name: itemsets_as_rules
-- The itemsets that would be lost or ghosts. Losing one that holds a secret is no harm.
SELECT
    itemset AS whole,
    itemset AS antecedent,
    CAST(0 AS DOUBLE) AS confidence,
    if(count >= $min_count, $weight, -$weight) AS weight
FROM $near AS near
WHERE is_innocent OR count < $min_count

-- name: splits
-- About how many rules the itemsets could give.
SELECT coalesce(sum(2 ** size), 0) FROM $itemsets AS itemsets

-- name: near_rules
-- The rules that would be lost or ghosts, those first that the fewest deviations would flip.
WITH measured AS (
    SELECT
        rules.itemset,
        rules.antecedent,
        near.is_innocent,
        rules.count >= $min_count AND rules.count * $bottom >= antecedent_count * $top AS was_mined,
        (rules.count - $min_count) / sqrt(rules.count) AS support,
        (rules.count - antecedent_count * $top / $bottom) / sqrt(rules.count) AS confidence
    FROM $rules AS rules
    JOIN $near AS near USING (itemset)
)
SELECT itemset AS whole, antecedent, $top / $bottom AS confidence, if(was_mined, 1, -1) AS weight
FROM measured
WHERE is_innocent OR NOT was_mined
ORDER BY abs(least(support, measured.confidence)), itemset, antecedent
LIMIT $most

-- name: in_order
-- The watched rules, in an order that does not depend on the engine.
SELECT * REPLACE (CAST(weight AS DOUBLE) AS weight) FROM $rules AS rules ORDER BY ALL

-- name: members
-- Each item of each itemset that a watched rule needs, with the itemset's counts.
SELECT
    original.itemset,
    generate_subscripts(original.items, 1) - 1 AS position,
    unnest(original.items) AS item,
    original.count AS original,
    present.count AS present,
    coalesce(near.is_innocent, false) AS is_innocent
FROM $original AS original
JOIN $present AS present USING (itemset)
LEFT JOIN $near AS near USING (itemset)
WHERE original.itemset IN (SELECT unnest([whole, antecedent]) FROM $rules AS rules)
ORDER BY original.itemset, position
