-- name: unextended
-- Maximal itemsets have no frequent superset; closed ones have none of the same count.
WITH extended AS (
    SELECT subsets.subset AS itemset, max(supersets.count) AS best
    FROM $subsets AS subsets
    JOIN $itemsets AS supersets USING (itemset)
    GROUP BY subsets.subset
)
SELECT itemsets.*
FROM $itemsets AS itemsets
LEFT JOIN extended USING (itemset)
WHERE best IS NULL OR (NOT $maximal AND best < count)

-- name: matching
-- The itemsets that are long enough and hold all the named items.
SELECT *
FROM $itemsets AS itemsets
WHERE size >= $min_length AND list_has_all(items, CAST($containing AS INTEGER[]))

-- name: list_itemsets
-- Itemsets with their labels, the commonest first.
SELECT list_select(labels, itemsets.items) AS items, count, count / $baskets AS support
FROM $itemsets AS itemsets
CROSS JOIN $labels AS vocabulary
ORDER BY count DESC, size, itemsets.items
LIMIT $top

-- name: measure_rules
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
    rules.count / (antecedent_count + consequent_count - rules.count) AS jaccard,
    (rules.count / antecedent_count + rules.count / consequent_count) / 2 AS kulczynski,
    abs(antecedent_count - consequent_count)
        / (antecedent_count + consequent_count - rules.count) AS imbalance,
    -- Where one side is in every basket, these two are 0 / 0, which is taken as 0.
    (rules.count * $baskets - antecedent_count * consequent_count) / greatest(
        rules.count * ($baskets - antecedent_count),
        antecedent_count * (consequent_count - rules.count),
        1
    ) AS zhang,
    (rules.count * $baskets - antecedent_count * consequent_count)
        / greatest(antecedent_count * ($baskets - consequent_count), 1) AS certainty,
    antecedents.items AS antecedent_keys,
    consequents.items AS consequent_keys
FROM $rules AS rules
SEMI JOIN $chosen AS chosen ON chosen.itemset = rules.itemset
JOIN $itemsets AS antecedents ON antecedents.itemset = rules.antecedent
JOIN $itemsets AS consequents ON consequents.itemset = rules.consequent
WHERE CAST(rules.count AS HUGEINT) * $baskets * $lift_bottom
        >= CAST(antecedent_count AS HUGEINT) * consequent_count * $lift_top
    AND coalesce(list_has_all(CAST($targets AS INTEGER[]), consequents.items), true)
    AND list_has_all(antecedents.items, CAST($on_the_left AS INTEGER[]))

-- name: labelled_sides
-- Patterns with labels in place of keys. The labels are joined in a step of their own: within
-- another join, each row would get a copy of them all.
WITH labelled AS (
    SELECT patterns.*, list_select(vocabulary.labels, antecedent || consequent) AS labels
    FROM $patterns AS patterns
    CROSS JOIN $labels AS vocabulary
)
SELECT * EXCLUDE (labels) REPLACE (
    labels[:len(antecedent)] AS antecedent, labels[len(antecedent) + 1:] AS consequent
)
FROM labelled

-- name: list_rules
-- Rules with the measures that were asked for, the highest in one of them first.
SELECT $columns
FROM $measured AS measured
ORDER BY $sort DESC, confidence DESC, count DESC, antecedent_keys, consequent_keys
LIMIT $top
