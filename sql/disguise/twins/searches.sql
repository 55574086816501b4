-- The buckets in which each kind looks, unless it looks in all.
SELECT kind, cue_1, (kind * 633 + unnest(range(buckets))) & 1023 AS bucket
FROM $kinds AS kinds
WHERE buckets < 1024
