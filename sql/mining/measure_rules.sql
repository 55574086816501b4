-- Rules with their measures. Lift is compared exactly, in whole numbers.
SELECT
    antecedents.items AS antecedent,
    consequents.items AS consequent,
    rules.count,
    rules.count / $baskets AS support,
    rules.count / antecedent_count AS confidence,
    rules.count * $baskets / (antecedent_count * consequent_count) AS lift,
    (rules.count * $baskets - antecedent_count * consequent_count) / $baskets / $baskets AS leverage,
    CASE
        WHEN rules.count = antecedent_count THEN CAST('infinity' AS DOUBLE)
        ELSE antecedent_count * ($baskets - consequent_count)
            / ($baskets * (antecedent_count - rules.count))
    END AS conviction,
    antecedents.items AS antecedent_keys,
    consequents.items AS consequent_keys
FROM $rules AS rules
SEMI JOIN $chosen AS chosen ON chosen.itemset = rules.itemset
JOIN $itemsets AS antecedents ON antecedents.itemset = rules.antecedent
JOIN $itemsets AS consequents ON consequents.itemset = rules.consequent
WHERE CAST(rules.count AS HUGEINT) * $baskets * $lift_bottom
        >= CAST(antecedent_count AS HUGEINT) * consequent_count * $lift_top
    AND coalesce(list_has_all(CAST($targets AS INTEGER[]), consequents.items), true)
