-- name: between
-- The rows from `first` to `last`, in order.
SELECT row, cells FROM $source AS source WHERE row BETWEEN $first AND $last ORDER BY row

-- name: before
-- The rows above the given one.
SELECT row, cells FROM $source AS source WHERE row < $first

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
SELECT rowid + 1 - $skip AS row, $line AS cells FROM $lines AS lines WHERE rowid >= $skip

-- name: quoted_lines
-- The lines that hold a quote, numbered as their rows are.
SELECT rowid + 1 - $skip AS row, line FROM $source AS lines WHERE rowid >= $skip AND contains(line, '"')

-- name: patched
-- The rows, with the cells of the nth quoted line taken from the nth parsed row.
WITH places AS (SELECT row, row_number() OVER (ORDER BY row) AS nth FROM $quoted AS quoted)
SELECT row, cells FROM $source AS source ANTI JOIN places USING (row)
UNION ALL
SELECT places.row, parsed.cells FROM places JOIN $parsed AS parsed ON parsed.row = places.nth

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
