-- name: basket_keys (portable)
-- One row for each basket id of a long table, with a dense key. A WHERE would work the id out twice.
WITH first_rows AS (
    SELECT id, min(row) AS first_row
    FROM $identified AS identified
    GROUP BY id
    HAVING count(id) > 0
    ORDER BY first_row
)
SELECT row_number() OVER () AS basket, id FROM first_rows

-- name: row_keys
-- Where a row is a basket, its number is the basket's key.
SELECT row AS basket, coalesce(id, CAST(row AS VARCHAR)) AS id FROM $identified AS identified

-- name: locate_lines (portable)
-- The rows of a long table, each with its basket's key.
SELECT identified.row, ids.basket, identified.cells
FROM $identified AS identified
JOIN $ids AS ids ON ids.id = identified.id

-- name: locate_rows
-- Rows that are baskets.
SELECT row, row AS basket, cells FROM $rows AS source

-- name: unkeyed_lines (portable)
-- The rows of a long table that have a basket, without the join that finds its key.
SELECT row, 0 AS basket, cells FROM $identified AS identified WHERE id IS NOT NULL

-- name: basket_mentions
-- In a basket file every cell names an item.
SELECT
    row,
    basket,
    generate_subscripts(cells, 1) AS position,
    unnest(cells) AS spelling,
    'item' AS role
FROM $located AS located

-- name: basket_spellings
-- The mentions of a basket file, without their positions.
SELECT row, basket, unnest(cells) AS spelling, 'item' AS role FROM $located AS located

-- name: without_missing_codes
-- Located rows with NULL in place of each value that SPSS or Stata declares missing in its column.
SELECT * REPLACE (
    list_transform(cells, lambda cell, place: CASE
        WHEN NOT list_contains(CAST($codes AS VARCHAR[][])[place], cell) THEN cell
    END) AS cells
)
FROM $located AS located

-- name: line_mentions (portable)
-- The mentions of a long table that mines no other column than its item's.
SELECT row, basket, $position AS position, cells[$position] AS spelling, 'item' AS role
FROM $located AS located
WHERE trim(cells[$position]) NOT IN ('', $missing, $blocked)

-- name: trimmed
-- An expression: the trimmed cell. DuckDB's trim is slow, and most cells have no space at all.
CASE WHEN contains(cell, ' ') OR strlen(cell) > length(cell) THEN trim(cell) ELSE cell END

-- name: column_mentions (portable)
-- The cells that name an item: as a label, as a flag that is set, or as `column=value`.
WITH cells AS (
    SELECT
        located.row, located.basket, fields.position, fields.name, fields.reading, fields.role,
        located.cells[fields.position] AS cell
    FROM $located AS located
    CROSS JOIN $fields AS fields
)
SELECT
    row,
    basket,
    position,
    CASE reading WHEN 'label' THEN cell WHEN 'flag' THEN name ELSE name || '=' || $trimmed END
        AS spelling,
    role
FROM cells
WHERE CASE
    WHEN reading = 'flag' THEN CASE
        WHEN cell = '0' OR $trimmed = $missing THEN false
        WHEN list_contains($present, lower($trimmed)) THEN true
        -- A quantity above zero. The upper bound keeps out NaN, which sorts above every number.
        ELSE TRY_CAST(replace($trimmed, ',', '.') AS DOUBLE) BETWEEN 1e-300 AND 1e300
    END
    ELSE $trimmed NOT IN ('', $missing, $blocked)
END

-- name: numbered_ids
-- Rows with no id of their own: the row's number serves.
SELECT row, CAST(row AS VARCHAR) AS id, cells FROM $rows AS source

-- name: column_ids (portable)
-- Rows with their basket's id, joined from the key columns. It is NULL if a part is missing.
WITH keyed AS (
    SELECT
        row,
        list_transform(list_select(cells, $positions), lambda part: CASE
            WHEN CASE WHEN part LIKE '%.0%' AND trim(part) <> $missing
                THEN regexp_matches(trim(part), '^-?(0|[1-9][0-9]*)[.]0+$') END
            THEN split_part(trim(part), '.', 1)
            ELSE trim(coalesce(part, ''))
        END) AS parts,
        cells
    FROM $rows AS source
)
SELECT
    row,
    CASE
        WHEN NOT list_contains(parts, '') AND NOT list_contains(parts, $missing)
        THEN array_to_string(parts, chr(31))
    END AS id,
    cells
FROM keyed

-- name: column_id (portable)
-- Rows with their basket's id, where one column holds it. It is NULL if it is missing.
-- The id 13.0, as pandas writes whole numbers, is 13. The LIKE spares most rows the pattern.
SELECT
    row,
    CASE
        WHEN text IN ('', $missing) THEN NULL
        WHEN text NOT LIKE '%.0%' THEN text
        WHEN regexp_matches(text, '^-?(0|[1-9][0-9]*)[.]0+$') THEN split_part(text, '.', 1)
        ELSE text
    END AS id,
    cells
FROM (SELECT row, cells, trim(cells[$position]) AS text FROM $rows AS source) AS trimmed

-- name: spellings (portable)
-- Each distinct way that an item is written, and how often.
SELECT spelling, role, count(*) AS mentions FROM $mentions AS mentions GROUP BY spelling, role
