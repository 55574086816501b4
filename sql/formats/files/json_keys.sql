-- The keys in the order of their first use, each with the kinds of value that it has.
-- A whole number of more than 18 digits counts as text.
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
        WHEN regexp_full_match(field, '-?\d{19,}') THEN 'VARCHAR'
        ELSE coalesce(json_type(field), 'NULL')
    END)
FROM fields
GROUP BY key
ORDER BY min((record, position))
