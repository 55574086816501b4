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
WITH sides AS NOT MATERIALIZED (SELECT itemset, items FROM $itemsets AS itemsets)
SELECT
    antecedents.items AS antecedent,
    consequents.items AS consequent,
    $measures,
    count / (antecedent_count + consequent_count - count) AS jaccard,
    (count / antecedent_count + count / consequent_count) / 2 AS kulczynski,
    abs(antecedent_count - consequent_count)
        / (antecedent_count + consequent_count - count) AS imbalance,
    -- Where one side is in every basket, these two are 0 / 0, which is taken as 0.
    (count * baskets - antecedent_count * consequent_count) / greatest(
        count * (baskets - antecedent_count),
        antecedent_count * (consequent_count - count),
        1
    ) AS zhang,
    (count * baskets - antecedent_count * consequent_count)
        / greatest(antecedent_count * (baskets - consequent_count), 1) AS certainty,
    antecedents.items AS antecedent_keys,
    consequents.items AS consequent_keys
FROM (SELECT *, CAST($baskets AS BIGINT) AS baskets FROM $rules AS rules) AS rules
SEMI JOIN $chosen AS chosen ON chosen.itemset = rules.itemset
JOIN sides AS antecedents ON antecedents.itemset = rules.antecedent
JOIN sides AS consequents ON consequents.itemset = rules.consequent
WHERE CAST(count AS HUGEINT) * baskets * $lift_bottom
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

-- name: without
-- The itemsets but for some.
SELECT * FROM $itemsets AS itemsets ANTI JOIN $unwanted AS unwanted USING (itemset)

-- name: numbered_itemsets
-- Itemsets with their numbers and labels.
SELECT itemset, list_select(labels, itemsets.items) AS items, count
FROM $itemsets AS itemsets
CROSS JOIN $labels AS vocabulary

-- name: numbered_rules
-- Rules by the numbers of their itemsets.
SELECT itemset, antecedent, consequent FROM $rules AS rules
