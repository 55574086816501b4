-- The itemsets of a level that have candidates, and so need bitmaps. A pair whose second item ranks
-- above `cut` grows from its first item as an anchor, whose bitmap goes by the negative rank.
SELECT itemset, if(rank > $cut, -parent, parent) AS parent, rank AS item
FROM $level AS level
WHERE itemset IN (SELECT parent FROM $candidates AS candidates)
