-- The itemsets of a level that have candidates, and so need bitmaps.
SELECT itemset, parent, rank AS item
FROM $level AS level
WHERE itemset IN (SELECT parent FROM $candidates AS candidates)
