-- name: spellings_of
-- The spellings in one place, the commonest first.
SELECT spelling, total, number, moment FROM $spellings AS spellings WHERE place = $place ORDER BY serial

-- name: spellings
-- Each spelling in each place of `cells`, with its count and what it says as a number or a date.
WITH cells AS (
    SELECT generate_subscripts(cells, 1) AS place, unnest(cells) AS spelling, weight
    FROM $weighted AS weighted
),
counted AS (SELECT place, spelling, sum(weight) AS total FROM cells GROUP BY place, spelling)
SELECT
    place,
    CAST(row_number() OVER (PARTITION BY place ORDER BY total DESC, spelling) - 1 AS INTEGER) AS serial,
    spelling,
    CAST(total AS BIGINT) AS total,
    CASE WHEN regexp_full_match(trim(spelling), '[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,2})?')
        THEN TRY_CAST(spelling AS DOUBLE)
    END AS number,
    CASE WHEN regexp_matches(trim(spelling), '^\d{4}[-/]\d\d?[-/]\d')
        THEN epoch(TRY_CAST(spelling AS TIMESTAMP))
    END AS moment
FROM counted

-- name: selected
-- Each row with only the cells at the given positions, counting once.
SELECT list_select(cells, $positions) AS cells, 1 AS weight FROM $rows AS source
