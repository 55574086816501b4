-- Itemsets with their labels, the commonest first.
SELECT list_select(labels, itemsets.items) AS items, count, count / $baskets AS support
FROM $itemsets AS itemsets
CROSS JOIN $labels AS vocabulary
ORDER BY count DESC, size, itemsets.items
LIMIT $top
