-- name: arff_header
-- The lines up to and including @data, without comments. None if there is no @data.
WITH data AS (
    SELECT min(rowid) AS start FROM $source AS lines WHERE regexp_matches(line, '(?i)^\s*@data\b')
)
SELECT lines.rowid, line
FROM $source AS lines, data
WHERE lines.rowid <= start AND NOT regexp_matches(line, '^\s*(%|$)')
ORDER BY lines.rowid

-- name: arff_tokens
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

-- name: arff_misfit
-- The first line with an open quote, or with a sparse field that has no valid index and value.
SELECT text
FROM $source AS lines
WHERE NOT closed OR CASE WHEN sparse THEN NOT ends_with(rtrim(text), '}') OR len(list_filter(
    tokens, lambda token: coalesce(TRY_CAST(regexp_extract(token, '^(\d+)\s+\S', 1) AS BIGINT), $width) >= $width
)) > 0 END
ORDER BY rowid
LIMIT 1

-- name: arff_unquoted
-- The value that `token` spells. Splitting at each escaped backslash keeps it out of other escapes.
CASE
    WHEN token = '?' THEN CAST($unknown AS VARCHAR)
    WHEN ascii(token) NOT IN (34, 39) THEN token
    WHEN NOT contains(token, '\') THEN token[2:-2]
    ELSE array_to_string(list_transform(string_split(token[2:-2], '\\'), lambda part: regexp_replace(
        replace(replace(replace(part, '\n', chr(10)), '\r', chr(13)), '\t', chr(9)), '\\([''"%])', '\1', 'g'
    )), '\')
END

-- name: arff_cells
-- Each line's values. Those that a sparse line leaves out are the attributes' zeros.
WITH fields AS (
    SELECT
        sparse,
        CASE WHEN sparse THEN
            list_transform(tokens, lambda token: CAST(regexp_extract(token, '^\d+') AS BIGINT) + 1)
        END AS positions,
        list_transform(
            CASE
                WHEN sparse THEN list_transform(tokens, lambda token: regexp_replace(token, '^\d+\s+', ''))
                ELSE tokens
            END,
            lambda token: $unquoted
        ) AS stated
    FROM $source AS lines
)
SELECT
    CASE
        WHEN sparse THEN list_select(
            list_concat(CAST($zeros AS VARCHAR[]), stated),
            list_transform(range(1, len($zeros) + 1), lambda n: coalesce(len($zeros) + list_position(positions, n), n))
        )
        ELSE stated
    END AS cells
FROM fields

-- name: arff_sparse
-- The sparse lines.
SELECT text FROM $source AS lines WHERE sparse

-- name: in_order
-- A stored table of cells, numbered as it was filled.
SELECT rowid + 1 AS row, cells FROM $source AS source

-- name: column_values
-- Each column's values in order, but for the one that means unknown.
WITH spread AS (
    SELECT DISTINCT unnest(range(1, $width + 1)) AS position, coalesce(unnest(cells), '') AS cell
    FROM $source AS source
)
SELECT position, list(cell ORDER BY cell) FROM spread WHERE cell <> $unknown GROUP BY position

-- name: arff_lines
-- Each row as a data line. A sparse line leaves out the attributes' zeros.
-- A quote's cells are a value and its quoted spelling.
WITH spread AS (
    SELECT row, nullif(coalesce(unnest(cells), ''), $unknown) AS cell, generate_subscripts(cells, 1) AS position
    FROM $source AS source
),
fields AS (
    SELECT row, position, coalesce(quotes.cells[2], cell, '?') AS field, cell = $zeros[position] AS zero
    FROM spread
    LEFT JOIN (SELECT cells FROM $quotes AS quotes) AS quotes ON quotes.cells[1] = cell
),
lines AS (
    SELECT
        row,
        string_agg(CASE WHEN $sparse THEN (position - 1) || ' ' ELSE '' END || field, ',' ORDER BY position)
            FILTER (NOT ($sparse AND coalesce(zero, false))) AS line
    FROM fields
    GROUP BY row
)
SELECT row, CASE WHEN $sparse THEN '{' || coalesce(line, '') || '}' ELSE line END AS line FROM lines
