-- Without its item, an itemset of one is the empty itemset.
SELECT itemset, item, parent AS subset FROM $itemsets AS itemsets WHERE size = 1
