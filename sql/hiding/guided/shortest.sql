-- Take each open pattern's first free item out of its shortest baskets.
WITH victims AS (SELECT goal, min(item) AS item FROM $items AS items WHERE NOT locked GROUP BY goal)
SELECT basket, item, false AS present
FROM $supporters AS supporters JOIN $goals AS goals USING (goal) JOIN victims USING (goal)
WHERE is_open
QUALIFY row_number() OVER (PARTITION BY goal ORDER BY length, tie) <= greatest(1, count - min_count + 1)
