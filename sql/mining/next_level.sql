-- The extensions that were counted frequent, as numbered itemsets.
SELECT
    CAST($first - 1 + row_number() OVER (ORDER BY counts.parent, counts.item) AS INTEGER) AS itemset,
    counts.parent,
    singles.rank,
    singles.item,
    parents.size + 1 AS size,
    list_append(parents.items, singles.item) AS items,
    counts.count,
    counts.count = parents.count AS as_common_as_parent
FROM $counts AS counts
JOIN $parents AS parents ON parents.itemset = counts.parent
JOIN $singles AS singles ON singles.rank = counts.item
