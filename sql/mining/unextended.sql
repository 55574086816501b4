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
