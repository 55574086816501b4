-- name: rule_seeds
-- Each itemset as a rule with nothing on its right side yet.
SELECT itemset, itemset AS antecedent, 0 AS consequent, count
FROM $itemsets AS itemsets
WHERE size > 1

-- name: grow_rules
-- Confident rules with one more item moved to the right. The trie reaches each consequent one way.
-- Left to itself, DuckDB may first join the subsets and the consequents on their item alone.
WITH confident AS MATERIALIZED (
    SELECT rules.itemset, subset, rules.consequent, subsets.item, rules.count, antecedents.count AS subset_count
    FROM $rules AS rules
    JOIN $subsets AS subsets ON subsets.itemset = rules.antecedent
    JOIN $itemsets AS antecedents ON antecedents.itemset = subsets.subset
    WHERE rules.count * $bottom >= antecedents.count * $top
)
SELECT
    confident.itemset,
    subset AS antecedent,
    consequents.itemset AS consequent,
    confident.count,
    subset_count AS antecedent_count,
    consequents.count AS consequent_count
FROM confident
JOIN $itemsets AS consequents
    ON consequents.parent = confident.consequent AND consequents.item = confident.item

-- name: confidences
-- Each rule's confidence as a whole number, with enough bits to order any two ratios of counts.
SELECT
    rules.itemset,
    rules.antecedent,
    (CAST(rules.count AS HUGEINT) << 64) // rules.antecedent_count AS confidence,
    itemsets.size
FROM $rules AS rules
JOIN $itemsets AS itemsets USING (itemset)

-- name: best_general
-- For the rules of one size, confident or not, the best confidence of a mined rule that has the same
-- consequent and part of the antecedent. It is handed on from the rules with one item less.
WITH shorter AS (
    SELECT itemset, antecedent, confidence FROM $rules AS rules WHERE size = $size - 1
    UNION ALL
    SELECT itemset, antecedent, confidence FROM $below AS below WHERE size = $size - 1
),
extended AS MATERIALIZED (
    SELECT whole.itemset, whole.item, shorter.antecedent, shorter.confidence
    FROM shorter
    JOIN $subsets AS whole ON whole.subset = shorter.itemset
)
SELECT extended.itemset, side.itemset AS antecedent, max(confidence) AS confidence, $size AS size
FROM extended
JOIN $subsets AS side ON side.subset = extended.antecedent AND side.item = extended.item
GROUP BY extended.itemset, side.itemset

-- name: non_redundant
-- The rules that are more confident than every more general rule.
WITH redundant AS (
    SELECT itemset, antecedent
    FROM $own AS own
    JOIN $general AS general USING (itemset, antecedent)
    WHERE general.confidence >= own.confidence
)
SELECT * FROM $rules AS rules ANTI JOIN redundant USING (itemset, antecedent)
