-- A length that `min_count` baskets reach, in frequent items.
WITH longest AS (
    SELECT count(*) AS length FROM $lines AS lines GROUP BY basket ORDER BY length DESC LIMIT $min_count
)
SELECT min(length) AS length FROM longest
