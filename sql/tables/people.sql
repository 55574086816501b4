-- name: lone_rows
-- Rows that each describe one person.
SELECT row, row AS person, cells FROM $rows AS source

-- name: identified_rows
-- Rows with their person. Ids that differ only in case, spaces or a final ".0" are one person's,
-- which is the safe reading. A line without an id is its basket's, and any other row stands alone.
WITH identified AS (
    SELECT
        row,
        cells,
        list_transform(
            list_select(cells, $positions),
            lambda cell: lower(regexp_replace(nullif(nullif(trim(cell), ''), $missing), '\.0+$', ''))
        ) AS id,
        list_transform(list_select(cells, $basket), lambda cell: nullif(trim(cell), '')) AS basket
    FROM $rows AS source
),
keyed AS (
    SELECT
        row,
        cells,
        CASE
            WHEN list_count(id) > 0 THEN 'id ' || CAST(id AS VARCHAR)
            WHEN list_count(basket) > 0 THEN 'basket ' || CAST(basket AS VARCHAR)
            ELSE CAST(row AS VARCHAR)
        END AS id
    FROM identified
),
firsts AS (SELECT id, min(row) AS person FROM keyed GROUP BY id)
SELECT row, person, cells FROM keyed JOIN firsts USING (id)

-- name: has_repeats
-- Whether anyone has more than one row.
SELECT bool_or(row <> person) AS repeats FROM $members AS members
