-- name: plain_id
-- An expression: each column of an id without letter case and a spreadsheet's quoting. A number
-- is reduced to its value, so that 000100, 100.0 and 1E+02 are one, and an ISO date to its instant.
array_to_string(
    list_transform(
        list_transform(
            string_split(lower(ids.id), chr(31)), lambda part: trim(part, ' ''="' || chr(160))
        ),
        lambda part: coalesce(
            CASE
                WHEN regexp_full_match(part, '[1-9][0-9]*') THEN part
                WHEN regexp_full_match(part, '[0-9]{1,3}([,. ][0-9]{3}){2,}|[0-9]{1,3}[, ][0-9]{3}')
                    THEN regexp_replace(part, '[,. ]', '', 'g')
                WHEN regexp_full_match(part, '[+-]?[0-9]+([.][0-9]+)?(e[+-]?[0-9]+)?')
                    THEN rtrim(rtrim(CAST(TRY_CAST(part AS DECIMAL(38, 9)) AS VARCHAR), '0'), '.')
                WHEN regexp_matches(part, '^[0-9]{4}[-/][0-9]{1,2}[-/][0-9]')
                    THEN CAST(TRY_CAST(upper(part) AS TIMESTAMP) AS VARCHAR)
            END,
            part
        )
    ),
    chr(31)
)

-- name: fingerprints
-- Each basket with a hash of its id, if it has one, and a hash of its items in any order.
WITH contents AS (
    SELECT basket, hash(sum(hash(labels.label))) AS content
    FROM $lines AS lines
    JOIN $labels AS labels USING (item)
    GROUP BY basket
)
SELECT basket, if(ids.id IS NULL, NULL, hash($plain_id)) AS id, content
FROM contents
LEFT JOIN $ids AS ids USING (basket)

-- name: by_id
-- One row: the baskets of each side, the ids that both have, those of them with the same items,
-- the pairs of baskets with the same items under any ids, and whether all baskets are the same.
WITH sides AS (
    SELECT id, content, true AS is_one FROM $one AS one
    UNION ALL
    SELECT id, content, false FROM $other AS other
),
contents AS (
    SELECT count(*) FILTER (is_one) AS ones, count(*) FILTER (NOT is_one) AS others
    FROM sides
    GROUP BY content
),
common AS (
    SELECT sum(if(is_one, 1, -1) * CAST(content AS HUGEINT)) = 0 AS agrees
    FROM sides
    WHERE id IS NOT NULL
    GROUP BY id
    HAVING bool_or(is_one) AND NOT bool_and(is_one)
)
SELECT
    sum(ones),
    sum(others),
    (SELECT count(*) FROM common) AS common_ids,
    (SELECT count(*) FROM common WHERE agrees) AS agreeing,
    sum(ones * others),
    bool_and(ones = others) AND (
        SELECT count(DISTINCT is_one) < 2
            OR count(DISTINCT id) = (SELECT count(*) FROM common WHERE agrees)
        FROM sides
        WHERE id IS NOT NULL
    )
FROM contents

-- name: by_content
-- Among the baskets that no id pairs up, a row for single baskets and a row for runs of five:
-- how many contents occur exactly twice, how many of those once on each side, and the first
-- side's share of all. In unrelated data the two occurrences fall on either side by chance.
WITH unpaired AS (
    SELECT basket, content, true AS is_one FROM $one AS one ANTI JOIN $other AS other USING (id, content)
    UNION ALL
    SELECT basket, content, false FROM $other AS other ANTI JOIN $one AS one USING (id, content)
),
marks AS (
    SELECT 1 AS length, content, is_one FROM unpaired
    UNION ALL
    SELECT
        5,
        hash(
            content, lead(content, 1) OVER onward, lead(content, 2) OVER onward,
            lead(content, 3) OVER onward, lead(content, 4) OVER onward
        ),
        is_one
    FROM unpaired
    WINDOW onward AS (PARTITION BY is_one ORDER BY basket)
),
counts AS (
    SELECT length, count(*) AS total, count(*) FILTER (is_one) AS ones FROM marks GROUP BY length, content
)
SELECT
    count(*) FILTER (total = 2 AND ones = 1) AS split,
    count(*) FILTER (total = 2) AS twice,
    sum(ones) / sum(total) AS share
FROM counts
GROUP BY length
