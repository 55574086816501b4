-- Columns that add up a basket line by line, or give each line's share of it.
WITH numbers AS (
    SELECT row, basket, position, number,
        number - lag(number) OVER (PARTITION BY position, basket ORDER BY row) AS rise
    FROM $cells AS cells
    WHERE number IS NOT NULL AND position NOT IN (SELECT position FROM $steady AS steady)
),
rising AS (
    SELECT * FROM numbers WHERE rise <> 0
    QUALIFY avg((rise > 0)::INTEGER) OVER (PARTITION BY position) >= 0.8
),
shares AS (
    SELECT position, sum(number) AS whole FROM numbers GROUP BY position, basket HAVING count(*) > 1
)
SELECT position
FROM rising
JOIN $amounts AS amounts USING (row)
WHERE position NOT IN (first, second)
GROUP BY position, first, second
HAVING count(*) >= 4 AND avg((abs(rise - amount) <= 0.011)::INTEGER) >= 0.9
UNION
SELECT position
FROM shares, (VALUES (1), (100)) AS scales(scale)
GROUP BY position, scale
HAVING count(*) >= 3 AND avg((abs(whole / scale - 1) <= 0.03)::INTEGER) >= 0.9
