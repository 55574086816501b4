-- name: padded_with
-- Whether all rows have as many filled cells, some of which are the given text.
WITH written AS (SELECT list_filter(cells, lambda cell: $filled) AS held FROM $source AS source)
SELECT min(len(held)) = max(len(held))
    AND bool_or(list_contains(list_transform(held, lambda cell: trim(cell)), $pad))
FROM written
WHERE len(held) > 0

-- name: trimmed
-- Each row with no spaces around its cells.
SELECT row, list_transform(cells, lambda cell: trim(cell)) AS cells FROM $source AS source

-- name: unpadded
-- Each row with blanks in place of the text that pads it.
SELECT row, list_transform(cells, lambda cell: if(trim(cell) = $pad, '', cell)) AS cells
FROM $source AS source

-- name: miscounted
-- A row whose first cell is not the number of its other filled cells, if there is one.
WITH held AS (
    SELECT cells[1] AS stated, len(list_filter(cells, lambda cell: $filled)) AS size FROM $source AS source
)
SELECT stated FROM held WHERE size > 0 AND TRY_CAST(stated AS BIGINT) IS DISTINCT FROM size - 1 LIMIT 1

-- name: basket_cells
-- The cells but for those at the given positions.
list_filter(cells, lambda cell, position: NOT list_contains($positions, position))

-- name: baskets
-- Each row's filled cells. A row may be left with none.
SELECT row, coalesce(list_filter($cells, lambda cell: $filled), []) AS cells FROM $source AS source

-- name: longer
-- The rows of more than so many cells. Of packed rows, those of more than so many characters.
SELECT row, cells FROM $source AS source WHERE len(cells) > $length

-- name: widest
-- The most cells in a row.
SELECT coalesce(max(len(cells)), 0) AS width FROM $source AS source

-- name: packed_baskets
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

-- name: framed
-- Baskets as their file shows them: after their size if it was stated, and padded to one width.
WITH padded AS (
    SELECT row, len(cells) AS size, list_resize(cells, greatest(len(cells), $width), $pad) AS cells
    FROM $source AS source
)
SELECT row, CASE WHEN $counted THEN list_prepend(CAST(size AS VARCHAR), cells) ELSE cells END AS cells
FROM padded
