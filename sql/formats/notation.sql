-- name: spellings
-- The distinct values of a cell, without the marks for "missing".
SELECT $cell AS text, count(*) AS total
FROM $rows AS source
WHERE NOT list_contains($marks, lower($cell))
GROUP BY ALL

-- name: survey
-- How many values there are, and how many are plain numbers, look like thousands with a point, are
-- short whole numbers, or hold a digit.
SELECT
    count(*) AS total,
    count(*) FILTER (regexp_full_match(text, $plain)) AS plain,
    count(*) FILTER (text LIKE '%.___' AND regexp_full_match(text, '-?[1-9]\d{0,2}\.\d{3}')) AS grouped,
    count(*) FILTER (length(text) < 4 AND regexp_full_match(text, '-?\d+')) AS whole,
    count(*) FILTER (regexp_matches(text, '\d')) AS with_digits
FROM $spellings AS spellings

-- name: plain_number
-- A cell, if it is a number as programs write them.
CASE WHEN regexp_full_match($cell, $pattern) THEN $cell END

-- name: number
-- A number without its unit and its thousands separators, and with a decimal point.
CASE WHEN regexp_full_match($cell, $pattern)
    THEN replace(regexp_replace($cell, '[^-0-9eE' || $mark || ']', '', 'g'), ',', '.')
END

-- name: number_fits
-- How many values each decimal mark can read, one that they read differently, and how many units
-- there are: amounts in two currencies are not one quantity.
WITH readings AS (SELECT text, $point AS point, $comma AS comma FROM $spellings AS spellings)
SELECT
    count(point) AS with_point,
    count(comma) AS with_comma,
    min(text) FILTER (point <> comma) AS twofold,
    count(DISTINCT nullif(regexp_extract(text, $unit), '')) AS units
FROM readings

-- name: formatted
-- A cell as a date in one format.
try_strptime($cell, $format)

-- name: fit
-- How many values can be read, and one that cannot.
SELECT count($value) AS fit, min(text) FILTER ($value IS NULL) AS misfit FROM $spellings AS spellings

-- name: shapes
-- One value of each of the commonest shapes, such as "9 aaaa 9999". "2nd" is read as "2".
WITH cleaned AS (
    SELECT regexp_replace(text, '(?i)(\d)(st|nd|rd|th)\b', '\1') AS text, total FROM $spellings AS spellings
)
SELECT min(text) AS sample
FROM cleaned
GROUP BY regexp_replace(regexp_replace(text, '[A-Za-z]{4,}', 'aaaa', 'g'), '[A-Za-z]', 'a', 'g')
    .regexp_replace('\d', '9', 'g')
ORDER BY sum(total) DESC, sample
LIMIT 50

-- name: date
-- A cell as a timestamp, in one of the formats or else as ISO 8601 has it. A year of two digits is
-- the latest that is not in the future, as a date of birth needs.
CAST(
    list_transform(
        [try_strptime(regexp_replace($cell, '(?i)(\d)(st|nd|rd|th)\b', '\1'), $formats)],
        lambda moment: CASE
            WHEN moment IS NULL AND regexp_matches($cell, '^\d{4}-\d\d-\d\d') THEN TRY_CAST($cell AS TIMESTAMP)
            WHEN year(moment) < 100 THEN NULL
            WHEN regexp_matches($cell, '\d{4}') OR moment <= current_date THEN CAST(moment AS TIMESTAMP)
            ELSE CAST(moment AS TIMESTAMP) - INTERVAL 100 YEAR
        END
    )[1] AS VARCHAR
)

-- name: date_fit
-- How many values a reading takes for dates, and checksums of their years and of the whole dates.
WITH dates AS (SELECT text, $date AS moment FROM $spellings AS spellings)
SELECT count(moment) AS fit, bit_xor(hash(text || moment[:4])) AS years, bit_xor(hash(text || moment)) AS dates
FROM dates

-- name: standard_cell
-- A cell as a condition casts it. Text that is no value stays, so that the error can name it.
CASE WHEN NOT list_contains($marks, lower($cell)) THEN coalesce($value, $cell) END
