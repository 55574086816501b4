-- Itemsets with the baskets of even blocks taken off their counts, and those of odd blocks added.
WITH changes AS (
    SELECT itemset, sum((2 * (block % 2) - 1) * bit_count(word)) AS change
    FROM $bitmaps AS bitmaps
    GROUP BY itemset
),
recounted AS (
    SELECT itemsets.* REPLACE (CAST(count + coalesce(change, 0) AS BIGINT) AS count)
    FROM $itemsets AS itemsets
    LEFT JOIN changes USING (itemset)
)
SELECT * FROM recounted WHERE count >= $min_count
