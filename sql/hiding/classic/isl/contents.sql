-- The pool's baskets as they are with the additions so far.
WITH contents AS (
    SELECT basket, list(item) AS contents
    FROM (SELECT basket, item FROM $lines AS lines UNION ALL SELECT basket, item FROM $edits AS edits)
    GROUP BY basket
)
SELECT basket, tie, coalesce(contents, []) AS contents
FROM $pool AS pool
LEFT JOIN contents USING (basket)
