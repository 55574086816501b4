-- The number of lines, and the highest basket key.
SELECT count(*) AS lines, coalesce(max(basket), 0) AS last FROM $lines AS lines
