-- For each kind, the baskets with its rarest cue: all of them, or those that its searches find.
SELECT kinds.kind, telling.basket
FROM $kinds AS kinds
JOIN $telling AS telling ON telling.item = kinds.cue_1
WHERE kinds.buckets = 1024
UNION ALL
SELECT searches.kind, telling.basket
FROM $searches AS searches
JOIN $telling AS telling ON telling.item = searches.cue_1 AND telling.bucket = searches.bucket
