-- name: forget_itemsets
-- Make room for newer itemsets. Those that rules refer to stay.
DELETE FROM store.numbered_itemsets WHERE dataset = $dataset AND mined_for = 'itemsets'

-- name: forget_thresholds
-- Make room for the thresholds of newer itemsets.
DELETE FROM store.minings WHERE dataset = $dataset AND kind = 'itemsets'

-- name: any_mining
-- A row, if anything was mined under that name.
SELECT kind FROM store.minings WHERE dataset = $dataset LIMIT 1

-- name: rule_mining
-- How the latest rules were mined.
SELECT * FROM store.minings WHERE dataset = $dataset AND kind = 'rules'

-- name: itemsets_of_rules
-- The itemsets that the latest rules refer to.
SELECT itemset, items, count FROM store.numbered_itemsets WHERE dataset = $dataset AND mined_for = 'rules'

-- name: measures
-- Columns: a rule's usual measures, from `count`, `antecedent_count`, `consequent_count` and `baskets`.
count,
count / baskets AS support,
count / antecedent_count AS confidence,
count * baskets / (antecedent_count * consequent_count) AS lift,
(count * baskets - antecedent_count * consequent_count) / baskets / baskets AS leverage,
CASE
    WHEN count = antecedent_count THEN CAST('infinity' AS DOUBLE)
    ELSE antecedent_count * (baskets - consequent_count) / (baskets * (antecedent_count - count))
END AS conviction
