-- name: is_valid
-- Whether the text is one JSON value.
SELECT json_valid($text)

-- name: elements
-- The records of one JSON array.
SELECT CAST(unnest(json_extract($text, '$[*]')) AS VARCHAR) AS line

-- name: first_invalid
-- The first line that is neither blank nor JSON.
SELECT line FROM $source AS lines WHERE trim(line) <> '' AND NOT json_valid(line) ORDER BY rowid LIMIT 1

-- name: long_numbers
-- The lines that may hold a fraction of 18 digits or more, or an exponent of three.
SELECT line
FROM $source AS lines
WHERE regexp_matches(line, '[:,\[]\s*-?[\d.]+[eE][-+]?\d{3}')
    OR (contains(line, '.') AND regexp_matches(line, '[:,\[]\s*-?[0.]*[1-9](\.?\d){17}'))

-- name: shapes
-- The kinds of JSON value that the records are.
SELECT DISTINCT json_type(nullif(trim(line), '')) FROM $source AS lines WHERE trim(line) <> ''

-- name: as_objects
-- Bare lists as objects of one column.
SELECT '{"items":' || line || '}' AS line FROM $source AS lines WHERE trim(line) <> ''

-- name: keys
-- The keys in the order of their first use, each with the kinds of value that it has, whether some
-- record lacks it, and whether some record has it twice. A LONG is a whole number too long for a
-- double, and a HUGE one is too long for 64 bits. An ARRAY is a flat list of any values.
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
        WHEN starts_with(field, '"') THEN 'VARCHAR'
        WHEN regexp_full_match(field, '-?\d{1,15}') THEN 'WHOLE'
        WHEN regexp_full_match(field, '-?\d{1,18}') THEN 'LONG'
        WHEN regexp_full_match(field, '-?\d{1,38}') THEN 'HUGE'
        WHEN regexp_full_match(field, '-?\d+') THEN 'OTHER'
        WHEN field IS NULL OR NOT starts_with(field, '[') THEN coalesce(json_type(field), 'NULL')
        WHEN list_has_all(['NULL'], json_type(field, '$[*]')) THEN 'EMPTY'
        WHEN regexp_full_match(field, '\[(-?\d{1,18}|null)(,(-?\d{1,18}|null))*\]') THEN 'NUMBERS'
        WHEN list_has_all(['VARCHAR', 'NULL'], json_type(field, '$[*]')) THEN 'TEXTS'
        WHEN list_has_any(['ARRAY', 'OBJECT'], json_type(field, '$[*]')) THEN 'OTHER'
        ELSE 'ARRAY'
    END) AS kinds,
    count(*) < (SELECT count(*) FROM $source AS lines WHERE trim(line) <> '') AS is_optional,
    count(*) > count(DISTINCT record) AS is_repeated
FROM fields
GROUP BY key
ORDER BY min((record, position))

-- name: texts
-- The cells of a mixed column that look like JSON and were strings, at least as often as not.
WITH fields AS (
    SELECT json_extract(line, $pointer) AS field FROM $source AS lines WHERE trim(line) <> ''
),
found AS (
    SELECT unnest(CASE WHEN $is_list THEN json_extract(field, '$[*]') ELSE [field] END) AS value
    FROM fields
)
SELECT json_extract_string(value, '$') AS cell
FROM found
GROUP BY cell
HAVING json_valid(cell) AND 2 * count_if(json_type(value) = 'VARCHAR') >= count(*)
ORDER BY cell

-- name: list_column
-- An expression: a record's list as a column.
CAST(json_extract_string(nullif(json_extract(line, $pointer), 'null'), '$[*]') AS $type) AS $name

-- name: value_column
-- An expression: a record's value as a column.
CAST(json_extract_string(line, $pointer) AS $type) AS $name

-- name: columns
-- The records as columns.
SELECT $columns FROM $source AS lines WHERE trim(line) <> ''

-- name: typed_json
-- An expression: a value as JSON, or NULL.
CASE WHEN $value IS NOT NULL THEN CAST(to_json($value) AS VARCHAR) END

-- name: mixed_json
-- An expression: a cell of a mixed column as JSON. It is a string unless it reads back as it stands.
CASE
    WHEN json_extract_string(TRY_CAST($value AS JSON), '$') = $value
        AND $value NOT IN (SELECT unnest(CAST($texts AS VARCHAR[])))
    THEN $value
    WHEN $value IS NOT NULL THEN CAST(to_json($value) AS VARCHAR)
END

-- name: mixed_list_json
-- An expression: the same for each item of a basket, which is never nested.
'[' || array_to_string(list_transform($value, lambda item: CASE
    WHEN json_extract_string(TRY_CAST(item AS JSON), '$') = item AND item[1] NOT IN ('[', '{')
        AND NOT list_contains(CAST($texts AS VARCHAR[]), item)
    THEN item
    ELSE CAST(to_json(item) AS VARCHAR)
END), ',') || ']'

-- name: member
-- An expression: a key with its value. It is NULL where the source left out a key without a value.
$key || coalesce($value, CAST($null AS VARCHAR))

-- name: object
-- An expression: the members that are not NULL, as an object.
'{' || concat_ws(',', $members) || '}'

-- name: lines
-- Each stored row as a line of JSON.
SELECT rowid + 1 AS row, $record AS line FROM $source AS source

-- name: array_lines
-- The lines of one JSON array after its opening bracket.
WITH records AS (SELECT row, line FROM $source AS lines),
ending AS (SELECT count(*) AS last FROM records)
SELECT row, line || CASE WHEN row < last THEN ',' ELSE '' END AS line FROM records, ending
UNION ALL
SELECT last + 1, ']' FROM ending
