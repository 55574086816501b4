-- Columns that count in even steps, within each basket or through the table: 1, 2, 3 or L10, L20
-- or 1/8, 2/8 or A, B, C.
WITH varying AS (
    SELECT * FROM $cells AS cells WHERE position NOT IN (SELECT position FROM $steady AS steady)
),
readings AS (
    SELECT position, basket, 'last' AS reading, regexp_extract(text, '(\d{1,18})(\.0+)?$', 1) AS digits
    FROM varying
    UNION ALL
    SELECT position, basket, 'first', regexp_extract(text, '\d{1,18}')
    FROM varying
    WHERE TRY_CAST(text AS DOUBLE) IS NULL
    UNION ALL
    SELECT position, basket, 'letter', unicode(text)::VARCHAR
    FROM varying
    WHERE regexp_full_match(text, '\pL')
),
numbered AS (SELECT *, digits::BIGINT AS serial FROM readings WHERE digits <> ''),
steps AS (
    SELECT position, reading, 'basket' AS scope,
        serial - lag(serial) OVER (PARTITION BY position, reading, basket ORDER BY serial) AS step
    FROM numbered
    UNION ALL
    SELECT position, reading, 'table',
        serial - lag(serial) OVER (PARTITION BY position, reading ORDER BY serial)
    FROM numbered
),
tally AS (
    SELECT position, reading, scope, step, count(*) AS times FROM steps WHERE step IS NOT NULL GROUP BY ALL
)
SELECT position
FROM tally
GROUP BY position, reading, scope
HAVING max(times) FILTER (step > 0) >= greatest(if(scope = 'table', 6, 3), 0.8 * sum(times))
