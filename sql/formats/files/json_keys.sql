-- The keys in the order of their first use, each with the kinds of value that it has.
-- A LONG is a whole number too long for a double, and an ARRAY is a flat one.
WITH records AS (
    SELECT rowid AS record, json_keys(line) AS keys, json_extract(line, '$.*') AS fields
    FROM $source AS lines
    WHERE trim(line) <> ''
),
fields AS (
    SELECT record, unnest(keys) AS key, unnest(fields) AS field, generate_subscripts(keys, 1) AS position
    FROM records
)
SELECT
    key,
    list(DISTINCT CASE
        WHEN regexp_full_match(field, '-?\d{1,15}') THEN 'WHOLE'
        WHEN regexp_full_match(field, '-?\d{1,18}') THEN 'LONG'
        WHEN regexp_full_match(field, '-?\d+') THEN 'VARCHAR'
        WHEN regexp_full_match(field, '\[(-?\d{1,18}(,-?\d{1,18})*)?\]') THEN 'NUMBERS'
        WHEN starts_with(field, '[') AND list_has_any(json_type(field, '$[*]'), ['ARRAY', 'OBJECT']) THEN 'OBJECT'
        ELSE coalesce(json_type(field), 'NULL')
    END)
FROM fields
GROUP BY key
ORDER BY min((record, position))
