-- Columns that say which item a line is: they repeat with the item, far beyond what the column's
-- commonest value explains.
WITH pairs AS (
    SELECT position, lower(trim(cells[$item])) AS item, lower(text) AS value, count(*) AS times
    FROM $cells AS filled
    JOIN $rows AS source USING (row)
    WHERE position NOT IN (SELECT position FROM $steady AS steady)
    GROUP BY ALL
),
by_item AS (
    SELECT position, sum(most - 1) AS agreeing, sum(total - 1) AS repeats
    FROM (SELECT position, max(times) AS most, sum(times) AS total FROM pairs GROUP BY position, item)
    GROUP BY position
),
by_chance AS (
    SELECT position, max(total) / sum(total) AS chance
    FROM (SELECT position, sum(times) AS total FROM pairs GROUP BY position, value)
    GROUP BY position
)
SELECT position
FROM by_item
JOIN by_chance USING (position)
WHERE repeats >= 2 AND chance < 1 AND agreeing / repeats - chance >= 0.9 * (1 - chance)
