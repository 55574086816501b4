-- name: spellings
-- Each spelling in each place of `cells`, numbered from the commonest.
WITH cells AS (SELECT generate_subscripts(cells, 1) AS place, unnest(cells) AS spelling FROM $records AS records),
counted AS (
    SELECT place, spelling, trim(coalesce(spelling, '')) AS text, count(*) AS total FROM cells GROUP BY place, spelling
)
SELECT
    *,
    CAST(row_number() OVER (PARTITION BY place ORDER BY total DESC, spelling) - 1 AS INTEGER) AS serial,
    list_contains($blanks[place], text) AS is_blank,
    is_blank OR text = 'None' OR list_contains($marks, lower(text)) AS is_mark
FROM counted

-- name: in_place
-- The spellings of one column.
SELECT * FROM $spellings AS spellings WHERE place = $place

-- name: filled
-- The spellings that are values.
SELECT text, total FROM $spellings AS spellings WHERE NOT is_mark

-- name: readings
-- What each spelling says as a number, or as a date in days. A leading zero marks an id, and so do
-- more digits than a DOUBLE holds.
WITH standard AS (SELECT *, CASE WHEN NOT is_mark THEN $value END AS value FROM $spellings AS spellings)
SELECT
    total,
    is_blank,
    is_mark,
    length(text) AS length,
    coalesce(if($is_date, epoch(TRY_CAST(value AS TIMESTAMP)) / 86400, TRY_CAST(value AS DOUBLE)), 'NaN') AS number,
    CASE
        WHEN value IS NULL OR $is_date THEN 0
        WHEN NOT contains(lower(value), 'e') THEN length(split_part(value, '.', 2))
        ELSE length(regexp_extract(value, '\.(\d*)', 1)) - CAST(split_part(lower(value), 'e', 2) AS INTEGER)
    END AS decimals,
    (text LIKE '0__%' OR length(text) > 15) AND regexp_full_match(text, '\d+') AS is_id
FROM standard
ORDER BY serial

-- name: in_order
-- The spellings by their numbers.
SELECT spelling FROM $spellings AS spellings ORDER BY serial

-- name: commonest
-- The commonest value.
SELECT arg_min(text, serial) AS text FROM $spellings AS spellings WHERE NOT is_mark
