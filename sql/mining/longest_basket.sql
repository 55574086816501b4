-- The most frequent items that each of `min_count` baskets holds.
WITH longest AS (
    SELECT count(*) AS length FROM $lines AS lines GROUP BY basket ORDER BY length DESC LIMIT $min_count
)
SELECT min(length) AS length FROM longest
