-- The border: the largest frequent itemsets that hold no exposed pattern.
WITH doomed AS (
    SELECT subsets.itemset
    FROM $sides AS sides
    SEMI JOIN $choices AS choices USING (goal)
    JOIN $subsets AS subsets ON subsets.item = sides.items[1]
    JOIN $itemsets AS itemsets USING (itemset)
    WHERE list_has_all(itemsets.items, sides.items)
),
survivors AS (
    SELECT itemset, items, count
    FROM $itemsets AS itemsets
    ANTI JOIN doomed USING (itemset)
    WHERE count >= $min_count
)
SELECT items, count
FROM survivors
WHERE itemset NOT IN (SELECT subset FROM $subsets AS subsets SEMI JOIN survivors USING (itemset))
