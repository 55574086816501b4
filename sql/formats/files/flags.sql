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
    count(*) AS spellings,
    sum(uses * coalesce(TRY_CAST(replace(cell, ',', '.') AS DOUBLE), 1)) AS amount
FROM kinds
GROUP BY position, kind, CASE WHEN kind = 'mark' THEN cell END
ORDER BY total DESC, list_contains($noes, lower(trim(spelling))) DESC, spelling

-- name: baskets_with_items
-- The number of rows that have a flag set, or a quantity above zero, at any of the positions.
SELECT count(*)
FROM $source AS source
WHERE len(list_filter(list_select(cells, $positions), lambda cell:
    list_contains($present, lower(trim(cell))) OR regexp_matches(cell, '^[\s0.,]*[1-9]')
)) > 0
