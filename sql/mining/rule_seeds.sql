-- Each itemset as a rule with nothing on its right side yet.
SELECT itemset, itemset AS antecedent, 0 AS consequent, count
FROM $itemsets AS itemsets
WHERE size > 1
