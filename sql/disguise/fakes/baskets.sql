-- The fake baskets, counted from 1.
SELECT basket + 1 AS fake, CAST(list_sort(list(code)) AS VARCHAR[]) AS codes
FROM $lines AS lines
GROUP BY basket
