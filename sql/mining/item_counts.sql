-- The frequent items.
SELECT item, count(*) AS count
FROM $lines AS lines
GROUP BY item
HAVING count(*) >= $min_count
