-- All frequent itemsets. Each is its parent and one more item.
SELECT itemset, parent, item, size, list_sort(items) AS items, count FROM $levels AS levels
