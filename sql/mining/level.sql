-- The itemsets of one size.
SELECT itemset, parent, item FROM $itemsets AS itemsets WHERE size = $size
