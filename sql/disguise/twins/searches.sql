-- Where each kind looks, and for baskets up to which length. Edited baskets are short, and short
-- ones are scarce, so six times as many buckets are searched for those.
WITH steps AS (
    SELECT *, unnest(range(least(1024, 6 * buckets))) AS step FROM $kinds AS kinds WHERE buckets < 1024
)
SELECT kind, cue_1, (kind * 633 + step) & 1023 AS bucket, if(step < buckets, 2147483647, longest) AS longest
FROM steps
