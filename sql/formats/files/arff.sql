-- name: header
-- The lines up to and including @data, without comments. None if there is no @data.
WITH data AS (
    SELECT min(rowid) AS start FROM $source AS lines WHERE regexp_matches(line, '(?i)^\s*@data\b')
)
SELECT lines.rowid, line
FROM $source AS lines, data
WHERE lines.rowid <= start AND NOT regexp_matches(line, '^\s*(%|$)')
ORDER BY lines.rowid

-- name: tokens
-- Each data line's tokens, still quoted. As in Weka, commas and white space both part them.
-- A dense line that this does not fit is cut at its commas alone, since some writers omit quotes.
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
        CASE WHEN sparse THEN regexp_replace(text, '^\s*\{|\}\s*$', '', 'g') ELSE text END AS body,
        CASE
            WHEN sparse OR regexp_matches(body, '[\s''"]|,,|,$') THEN regexp_extract_all(body, $quoted || '|[^\s,]+')
            ELSE string_split(body, ',')
        END AS words
    FROM data
)
SELECT
    text,
    sparse,
    CASE
        WHEN sparse OR len(words) = $width OR NOT contains(body, ',') THEN words
        ELSE regexp_extract_all(body || ',', '\s*(' || $quoted || '|[^,]*?)\s*,', 1)
    END AS tokens,
    CASE WHEN sparse THEN list_transform(words[1:-1:2], lambda word: TRY_CAST(word AS BIGINT) + 1) END AS positions,
    regexp_full_match(body, '(?:' || $quoted || '|[^''"{}]|\b[''"])*') AS closed
FROM bodies

-- name: misfit
-- The first line with an open quote, or a sparse one that is not pairs of a new index and a value.
SELECT text
FROM $source AS lines
WHERE NOT closed OR CASE WHEN sparse THEN
    NOT regexp_matches(text, '\}\s*$')
    OR len(tokens) <> 2 * list_unique(list_filter(positions, lambda n: n BETWEEN 1 AND $width))
END
ORDER BY rowid
LIMIT 1

-- name: unquoted
-- The value that `token` spells. Splitting at each escaped backslash keeps it out of other escapes.
CASE
    WHEN token = '?' THEN CAST($unknown AS VARCHAR)
    WHEN ascii(token) NOT IN (34, 39) THEN token
    WHEN NOT contains(token, '\') THEN token[2:-2]
    ELSE array_to_string(list_transform(string_split(token[2:-2], '\\'), lambda part: regexp_replace(
        replace(replace(replace(part, '\n', chr(10)), '\r', chr(13)), '\t', chr(9)), '\\([''"%])', '\1', 'g'
    )), '\')
END

-- name: cells
-- Each line's values. Those that a sparse line leaves out are the attributes' zeros.
WITH fields AS (
    SELECT sparse, positions, list_transform(if(sparse, tokens[2:-1:2], tokens), lambda token: $unquoted) AS stated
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

-- name: sparse
-- The sparse lines.
SELECT text FROM $source AS lines WHERE sparse

-- name: column_values
-- Each column's values in order, but for the one that means unknown.
WITH spread AS (
    SELECT DISTINCT unnest(range(1, $width + 1)) AS position, coalesce(unnest(cells), '') AS cell
    FROM $source AS source
)
SELECT position, list(cell ORDER BY cell) FROM spread WHERE cell <> $unknown GROUP BY position

-- name: lines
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
