-- The gravest sign that an answer is not the whole answer for this file and threshold.
WITH singles AS (SELECT items[1] AS item, count, codes FROM $answer AS answer WHERE len(items) = 1),
below AS (
    SELECT subsets.itemset, count(*) AS subsets, min(smaller.count) AS least
    FROM $subsets AS subsets
    LEFT JOIN $trie AS smaller ON smaller.itemset = subsets.subset
    GROUP BY subsets.itemset
),
faults AS (
    SELECT 1 AS gravity, 'unknown' AS fault, codes FROM $answer AS answer WHERE items[1] = 0
    UNION ALL
    SELECT 2, 'miscounted', codes FROM singles JOIN $items AS items USING (item) WHERE count <> served
    UNION ALL
    SELECT 2, 'miscounted', first(codes) FROM $answer AS answer GROUP BY items HAVING min(count) < max(count)
    UNION ALL
    SELECT 3, 'too high', [CAST(code AS VARCHAR)]
    FROM $items AS items
    ANTI JOIN singles USING (item)
    WHERE served >= $min_count
    UNION ALL
    SELECT 4, if(least < trie.count, 'miscounted', 'incomplete'), codes
    FROM $trie AS trie
    JOIN $answer AS answer USING (items)
    LEFT JOIN below USING (itemset)
    WHERE subsets IS DISTINCT FROM size OR least < trie.count
)
SELECT fault, codes FROM faults ORDER BY gravity, codes LIMIT 1
