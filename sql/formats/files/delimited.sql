-- name: single_spaced
-- An expression: a line with one space between its words. If it ends in a space, it still does.
CASE
    WHEN starts_with(line, ' ') OR contains(line, '  ') OR contains(line, chr(9))
        THEN ltrim(regexp_replace(line, '[ \t]+', ' ', 'g'))
    ELSE line
END

-- name: unspaced
-- An expression: a line without the spaces that open its fields.
array_to_string(
    list_transform(string_split(line, $separator), lambda cell: ltrim(cell, ' ')), $separator
)

-- name: packed_lines
-- Lines that hold no quotes, as packed rows.
SELECT rowid + 1 AS row, $line AS cells FROM $source AS lines

-- name: shape
-- The number of lines, the most fields that one may have, and whether each is a whole record.
SELECT
    count(*),
    max(strlen(line) - strlen(replace(line, $separator, ''))) + 1,
    bool_and(CASE WHEN contains(line, '"') THEN regexp_full_match(line, $record) ELSE true END)
FROM $source AS lines

-- name: unquoted
-- Each line's fields. NULL stands only for those that a short line lacks, so an empty field stays.
WITH fields AS (
    SELECT [*COLUMNS(*)] AS cells
    FROM read_csv(
        $path, columns = $columns, auto_detect = false, header = false, delim = $separator,
        quote = '"', escape = '"', null_padding = true, nullstr = chr(0), allow_quoted_nulls = false,
        parallel = false, compression = $compression, max_line_size = $longest, hive_partitioning = false
    )
)
SELECT cells[:list_count(cells)] AS cells FROM fields

-- name: run_together
-- The first label that is only other labels with false spaces between them, if there is one.
WITH labels AS (
    SELECT label, min(row) AS row FROM (SELECT row, unnest(cells) AS label FROM $source AS source) GROUP BY label
),
parts AS (
    SELECT row, label, unnest(regexp_split_to_array(label, $space)) AS part FROM labels
)
SELECT min(row) AS row, label
FROM parts
WHERE part <> ''
GROUP BY label
HAVING count(*) > 1 AND bool_and(part IN (SELECT label FROM labels))
ORDER BY ALL
LIMIT 1

-- name: splits_back
-- Whether a row's `line` would split into its `cells` again: none is NULL or holds the separator.
strlen(line) - strlen(replace(line, $separator, '')) = len(cells) - 1
    AND list_count(cells) = len(cells)

-- name: joined
-- Each row as a line. Only a line with something to quote is built cell by cell.
-- A lone cell is also quoted where a reader could take it for several, or for a blank line.
-- Packed rows come with `cells` joined already, and `$cells` splits them.
WITH texts AS (
    SELECT row, cells, concat_ws($separator, cells) AS line FROM $source AS source
)
SELECT
    row,
    CASE
        WHEN $plain AND contains(line, $separator) AND $splits_back AND NOT regexp_matches(line, $suspect)
            THEN line
        ELSE array_to_string(
            list_transform($cells, lambda cell: CASE
                WHEN $words AND regexp_matches(cell, '[ \t\r\n]') THEN error($unwritable || cell)
                WHEN regexp_matches(coalesce(cell, ''), $special)
                    OR (len($cells) = 1 AND regexp_matches(coalesce(cell, ''), $lone))
                    OR ($text AND cell <> '' AND NOT regexp_full_match(cell, $number))
                    THEN '"' || replace(coalesce(cell, ''), '"', '""') || '"'
                ELSE coalesce(cell, '')
            END),
            $joint
        )
    END || $trailing AS line
FROM texts
