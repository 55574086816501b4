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
