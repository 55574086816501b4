-- Each data line as its comma-separated fields, still quoted. A sparse field is an index and a value.
WITH data AS (
    SELECT
        CASE
            WHEN contains(line, '%') THEN regexp_extract(line, '^(?:' || $quoted || '|[^%])*')
            ELSE line
        END AS text
    FROM $source AS lines
    WHERE rowid > $start AND NOT regexp_matches(line, '^\s*(%|$)')
),
bodies AS (
    SELECT
        text,
        regexp_matches(text, '^\s*\{') AS sparse,
        CASE WHEN sparse THEN regexp_replace(text, '^\s*\{|\}\s*$', '', 'g') ELSE text END AS body
    FROM data
)
SELECT
    text,
    sparse,
    CASE
        WHEN sparse AND trim(body) = '' THEN []
        WHEN regexp_matches(body, '[''"]')
            THEN regexp_extract_all(body || ',', '\s*((?:\d+\s+)?(?:' || $quoted || ')|[^,]*?)\s*,', 1)
        WHEN regexp_matches(body, '\s') THEN regexp_split_to_array(trim(body, ' ' || chr(9)), '\s*,\s*')
        ELSE string_split(body, ',')
    END AS tokens,
    regexp_full_match(body, '(?:' || $quoted || '|[^''"{}]|\b[''"])*') AS closed
FROM bodies
