-- Columns that equal a count, sum or mean of the basket's lines, or rise closely with a count or sum.
WITH sums AS (
    SELECT basket, first, second, sum(amount) AS total, avg(amount) AS mean
    FROM $amounts AS amounts
    GROUP BY basket, first, second
    UNION ALL
    SELECT basket, -1, 0, lines, NULL FROM $contents AS contents
    UNION ALL
    SELECT basket, -2, 0, size, NULL FROM $contents AS contents
)
SELECT position
FROM $steady AS steady
JOIN sums USING (basket)
JOIN $contents AS contents USING (basket)
WHERE number IS NOT NULL
GROUP BY position, first, second
HAVING avg((number <> 0 AND abs(number - total) <= 0.006 * lines)::INTEGER) FILTER (size > 1) >= 0.8
    OR avg((number <> 0 AND abs(number - mean) <= 0.006)::INTEGER) FILTER (size > 1) >= 0.9
    OR (
        count(*) >= 12
        AND corr(number, total) BETWEEN 0.9 AND 1.1
        -- Two columns that both grow over time, as ids do, go together without any adding up.
        AND corr(number, total) > coalesce(nullif(corr(number, mean), 'NaN'), 0) + 0.02
    )
