-- name: no_cells
-- No rows, in the shape of a grid.
SELECT CAST(0 AS BIGINT) AS row, CAST([] AS VARCHAR[]) AS cells WHERE false

-- name: json_valid
-- Whether the text is one JSON value.
SELECT json_valid($text)

-- name: json_elements
-- The records of one JSON array.
SELECT CAST(unnest(json_extract($text, '$[*]')) AS VARCHAR) AS line

-- name: json_invalid
-- The first line that is neither blank nor JSON.
SELECT line FROM $source AS lines WHERE trim(line) <> '' AND NOT json_valid(line) ORDER BY rowid LIMIT 1

-- name: json_shapes
-- The kinds of JSON value that the records are.
SELECT DISTINCT json_type(nullif(trim(line), '')) FROM $source AS lines WHERE trim(line) <> ''

-- name: json_wrapped
-- Bare lists as objects of one column.
SELECT '{"items":' || line || '}' AS line FROM $source AS lines WHERE trim(line) <> ''

-- name: json_keys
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

-- name: json_list
-- A record's list as a column.
CAST(json_extract_string(nullif(json_extract(line, $pointer), 'null'), '$[*]') AS $type) AS $name

-- name: json_value
-- A record's value as a column.
CAST(json_extract_string(line, $pointer) AS $type) AS $name

-- name: json_columns
-- The records as columns.
SELECT $columns FROM $source AS lines WHERE trim(line) <> ''

-- name: json_bare
-- Each basket as a JSON list.
SELECT row_number() OVER () AS row, CAST(to_json(#1) AS VARCHAR) AS line FROM $source AS source

-- name: json_record
-- Each row as a JSON object.
SELECT row_number() OVER () AS row, CAST(to_json(struct_pack(*COLUMNS(*))) AS VARCHAR) AS line FROM $source AS source

-- name: json_array
-- The lines of one JSON array after its opening bracket.
WITH records AS (SELECT row, line FROM $source AS lines),
ending AS (SELECT count(*) AS last FROM records)
SELECT row, line || CASE WHEN row < last THEN ',' ELSE '' END AS line FROM records, ending
UNION ALL
SELECT last + 1, ']' FROM ending
