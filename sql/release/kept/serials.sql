-- Columns that count in even steps, within each basket or through the table: 1, 2, 3 or L10, L20.
WITH numbered AS (
    SELECT
        position, basket,
        TRY_CAST(regexp_extract(text, '(\d{1,18})(\.0+)?$', 1) AS BIGINT) AS serial
    FROM $cells AS cells
    WHERE serial IS NOT NULL AND position NOT IN (SELECT position FROM $steady AS steady)
),
steps AS (
    SELECT position, 'basket' AS scope,
        serial - lag(serial) OVER (PARTITION BY position, basket ORDER BY serial) AS step
    FROM numbered
    UNION ALL
    SELECT position, 'table', serial - lag(serial) OVER (PARTITION BY position ORDER BY serial)
    FROM numbered
),
tally AS (SELECT position, scope, step, count(*) AS times FROM steps WHERE step IS NOT NULL GROUP BY ALL)
SELECT position
FROM tally
GROUP BY position, scope
HAVING max(times) FILTER (step > 0) >= greatest(if(scope = 'table', 6, 3), 0.8 * sum(times))
