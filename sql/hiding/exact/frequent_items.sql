-- The items that a mined pattern can hold.
SELECT item FROM $itemsets AS itemsets WHERE size = 1 AND count >= $min_count ORDER BY item
