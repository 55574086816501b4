-- Columns that are set for just the baskets with some item: its quantity or brand, say.
WITH marked AS (
    SELECT basket, position, count(*) OVER (PARTITION BY position) AS marks
    FROM $steady AS steady
    WHERE number IS DISTINCT FROM 0 AND lower(text) NOT IN ('f', 'false', 'n', 'no', 'none', '-')
),
held AS (
    SELECT *, count(*) OVER (PARTITION BY item) AS holders
    FROM (SELECT basket, unnest(items) AS item FROM $contents AS contents)
)
SELECT position
FROM marked
JOIN held USING (basket)
WHERE marks BETWEEN 4 AND 0.8 * (SELECT count(*) FROM $contents AS contents)
GROUP BY position, item, marks, holders
HAVING count(*) >= 0.9 * (marks + holders - count(*))
