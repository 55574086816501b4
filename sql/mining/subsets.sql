-- For the itemsets of one size, what remains without each item: the parent, or else one of the
-- parent's own subsets extended by the last item.
WITH level AS (SELECT itemset, parent, item FROM $itemsets AS itemsets WHERE size = $size)
SELECT itemset, item, parent AS subset FROM level
UNION ALL
SELECT level.itemset, below.item, extended.itemset
FROM level
JOIN $below AS below ON below.itemset = level.parent
JOIN $itemsets AS extended ON extended.parent = below.subset AND extended.item = level.item
WHERE extended.size = $size - 1
