-- name: items
-- Each code's item, keyed in the order of the labels, and its support in the outsourced file.
SELECT
    code,
    CAST(row_number() OVER (ORDER BY label) AS INTEGER) AS item,
    label,
    support + coalesce(noise, 0) AS served
FROM $codes AS codes
LEFT JOIN $recipe AS recipe USING (code)

-- name: labels
-- The labels by item key.
SELECT label FROM $items AS items ORDER BY item

-- name: keyed
-- The answer with sorted item keys for its codes. A code that the cipher lacks has the key 0.
WITH cipher AS (SELECT list(item ORDER BY code) AS keys FROM $items AS items),
numbered AS (
    SELECT
        codes,
        count,
        list_transform(codes, lambda code: TRY_CAST(ltrim(trim(code), $prefix) AS UINTEGER)) AS numbers
    FROM $answer AS answer
    WHERE len(codes) > 0
)
SELECT
    list_sort(list_distinct(list_transform(
        list_select(keys, list_transform(numbers, lambda number: CAST(coalesce(number, 0) AS BIGINT))),
        lambda item: coalesce(item, 0)
    ))) AS items,
    codes,
    count
FROM numbered
CROSS JOIN cipher

-- name: trie
-- The served itemsets that reach the threshold, each as its parent and one more item.
WITH reaching AS (
    SELECT DISTINCT items, count
    FROM $answer AS answer
    WHERE count >= $min_count AND len(items) <= coalesce($max_length, len(items))
),
numbered AS (
    SELECT CAST(row_number() OVER (ORDER BY len(items), items) AS INTEGER) AS itemset, items, count
    FROM reaching
)
SELECT
    child.itemset,
    if(len(child.items) = 1, 0, parent.itemset) AS parent,
    child.items[-1] AS item,
    CAST(len(child.items) AS INTEGER) AS size,
    child.items,
    child.count
FROM numbered AS child
LEFT JOIN (SELECT items, min(itemset) AS itemset FROM numbered GROUP BY items) AS parent
    ON parent.items = child.items[:-2]

-- name: depth
-- The number of levels. No answer that is whole holds an itemset of 64 items.
SELECT least(coalesce(max(size), 1), 64) AS depth FROM $trie AS trie

-- name: fake_lines
-- The lines of the fake baskets, by item key.
SELECT basket, item FROM $lines AS lines JOIN $items AS items USING (code)

-- name: lowest
-- The lowest count in the answer.
SELECT min(count) AS lowest FROM $answer AS answer

-- name: faults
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
