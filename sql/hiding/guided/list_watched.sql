-- The present count of each watched itemset.
SELECT number, count, is_complete FROM $watched AS watched
