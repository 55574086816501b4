-- Packed rows without their blank cells. Few have any but the one after a closing separator.
WITH closed AS (
    SELECT row, if(ends_with(cells, $separator), left(cells, -1), cells) AS cells FROM $source AS source
)
SELECT
    row,
    CASE
        WHEN regexp_matches(cells, $blank)
            THEN array_to_string(list_filter($cells, lambda cell: $filled), $separator)
        ELSE cells
    END AS cells
FROM closed
