-- name: marks
-- For each column, how often each kind of cell occurs, in how many spellings, and its commonest spelling.
-- A mark is a kind of its own. Commoner kinds come first and, among equally common ones, a plain no.
WITH spread AS (
    SELECT unnest(cells) AS cell, unnest(range(1, $width + 1)) AS position FROM $source AS source
),
spellings AS (
    SELECT position, cell, count(*) AS uses FROM spread GROUP BY ALL
),
kinds AS (
    SELECT
        position,
        cell,
        uses,
        CASE
            WHEN cell IS NULL OR list_contains($known, lower(trim(cell))) THEN 'mark'
            WHEN regexp_full_match(trim(cell), '0+([.,]0*)?') THEN 'mark'
            WHEN regexp_full_match(trim(cell), '\d*[.,]?\d+') THEN 'quantity'
            WHEN regexp_full_match(trim(cell), '-\d*[.,]?\d+') THEN 'negative'
            ELSE 'other'
        END AS kind
    FROM spellings
)
SELECT
    position,
    kind,
    first(cell ORDER BY uses DESC, cell) AS spelling,
    sum(uses) AS total,
    count(*) AS spellings
FROM kinds
GROUP BY position, kind, CASE WHEN kind = 'mark' THEN cell END
ORDER BY total DESC, list_contains($noes, lower(trim(spelling))) DESC, spelling

-- name: is_set
-- Whether `cell` is a flag that is set, or a quantity above zero.
list_contains($present, lower(trim(cell))) OR regexp_matches(cell, '^[\s0.,]*[1-9]')

-- name: baskets_with_items
-- The number of rows that have an item at any of the positions.
SELECT count(*)
FROM $source AS source
WHERE len(list_filter(list_select(cells, $positions), lambda cell: $is_set)) > 0

-- name: totals
-- Those of the common columns that may be totals. An item is often bought alone, or in a smaller
-- number than the basket has other items. A total hardly ever is.
WITH baskets AS (
    SELECT
        cells,
        len(list_filter(list_select(cells, $positions), lambda cell: $is_set)) AS items,
        len(list_filter(list_select(cells, $rarer), lambda cell: $is_set)) AS rarer_items
    FROM $source AS source
),
spread AS (
    SELECT unnest($common) AS position, unnest(list_select(cells, $common)) AS cell, items, rarer_items
    FROM baskets
)
SELECT position
FROM spread
WHERE $is_set
GROUP BY position
HAVING 20 * count(*) FILTER (
    regexp_full_match(trim(cell), '\d+(\.0)?') AND (items = 1 OR TRY_CAST(cell AS DOUBLE) < rarer_items)
) < count(*)
