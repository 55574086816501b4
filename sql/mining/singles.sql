-- The first level. A frequent item's rank by rising support is also its itemset's number.
WITH ranked AS (
    SELECT CAST(row_number() OVER (ORDER BY count, item) AS INTEGER) AS rank, item, count
    FROM $counts AS counts
)
SELECT
    rank AS itemset, 0 AS parent, rank, item, 1 AS size, [item] AS items, count,
    false AS as_common_as_parent
FROM ranked
