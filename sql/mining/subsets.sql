-- For the itemsets of one size, what remains without each item: the parent, or else one of the
-- parent's own subsets extended by the last item.
WITH level AS (SELECT itemset, parent, item FROM $itemsets AS itemsets WHERE size = $size),
-- Left to itself, DuckDB may first join the itemsets on their last item alone.
inherited AS MATERIALIZED (
    SELECT level.itemset, level.item AS last, below.item, below.subset
    FROM level
    JOIN $below AS below ON below.itemset = level.parent
)
SELECT itemset, item, parent AS subset FROM level
UNION ALL
SELECT inherited.itemset, inherited.item, extended.itemset
FROM inherited
JOIN $itemsets AS extended ON extended.parent = inherited.subset AND extended.item = inherited.last
WHERE extended.size = $size - 1
