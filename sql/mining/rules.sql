-- name: rule_seeds
-- Each itemset as a rule with nothing on its right side yet.
SELECT itemset, itemset AS antecedent, 0 AS consequent, count
FROM $itemsets AS itemsets
WHERE size > 1

-- name: grow_rules
-- Confident rules with one more item moved to the right. The trie reaches each consequent one way.
SELECT
    rules.itemset,
    antecedents.itemset AS antecedent,
    consequents.itemset AS consequent,
    rules.count,
    antecedents.count AS antecedent_count,
    consequents.count AS consequent_count
FROM $rules AS rules
JOIN $subsets AS subsets ON subsets.itemset = rules.antecedent
JOIN $itemsets AS antecedents ON antecedents.itemset = subsets.subset
JOIN $itemsets AS consequents
    ON consequents.parent = rules.consequent AND consequents.item = subsets.item
WHERE rules.count * $bottom >= antecedents.count * $top
