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
