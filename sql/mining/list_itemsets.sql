-- Itemsets with their labels, the commonest first.
WITH sorted AS (
    SELECT items, count FROM $itemsets AS itemsets ORDER BY count DESC, size, items LIMIT $top
)
SELECT list_select($labels, items) AS items, count, count / $baskets AS support FROM sorted
