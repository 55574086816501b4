-- The present count of each nearby itemset, and whether the board follows it.
SELECT number, count, has_victim, is_watched FROM $watched AS watched
