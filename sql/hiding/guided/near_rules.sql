-- The rules that the moves can touch and that were mined or could come to be. Antecedents shrink
-- an item at a time, while confidence lasts. A rule that says more than a secret, from less, goes
-- with that secret whatever is done.
WITH RECURSIVE smaller AS MATERIALIZED (
    SELECT subsets.itemset, subsets.item, subsets.subset, side.number, side.original_count,
        side.least_count
    FROM $subsets AS subsets
    JOIN $watched AS side ON side.itemset = subsets.subset
    WHERE subsets.itemset IN (SELECT itemset FROM $watched AS watched)
),
rules AS (
    SELECT itemset, number AS whole, count, original_count, itemset AS side, number AS antecedent,
        0 AS last_item, false AS was_mined
    FROM $watched AS watched
    WHERE size > 1 AND is_watched
    UNION ALL
    SELECT rules.itemset, whole, count, rules.original_count, smaller.subset, smaller.number,
        smaller.item, rules.original_count * $bottom >= smaller.original_count * $top AS confident
    FROM rules
    JOIN smaller ON smaller.itemset = rules.side
    WHERE smaller.item > last_item AND (confident OR count * $bottom >= smaller.least_count * $top)
),
hidden AS (
    SELECT whole, rules.antecedent
    FROM rules
    JOIN $doomed AS doomed USING (itemset)
    JOIN $watched AS side ON side.itemset = rules.side
    WHERE list_has_all(doomed.antecedent, side.items)
)
SELECT whole, antecedent, was_mined
FROM rules
ANTI JOIN hidden USING (whole, antecedent)
WHERE whole <> antecedent
