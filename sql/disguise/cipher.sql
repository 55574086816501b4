-- name: uses
-- How often each item is named in each of its spellings.
WITH counted AS (SELECT spelling, count(*) AS uses FROM $mentions AS mentions GROUP BY spelling)
SELECT spelling, item, uses FROM counted JOIN $spellings AS spellings USING (spelling)

-- name: codes
-- The cipher: each item's code, drawn by a keyed hash, with its usual spelling and true support.
WITH supports AS (SELECT item, count(*) AS support FROM $facts AS facts GROUP BY item),
usual AS (
    SELECT item, arg_min(spelling, (-uses, spelling)) AS spelling
    FROM $uses AS uses
    GROUP BY item
)
SELECT
    CAST(row_number() OVER (ORDER BY sha256($secret || item)) AS INTEGER) AS code,
    item,
    label,
    spelling,
    support
FROM supports
JOIN usual USING (item)
JOIN $items AS items USING (item)
ORDER BY code

-- name: spellings
-- The code of every spelling.
SELECT uses.spelling, code FROM $uses AS uses JOIN $codes AS codes USING (item) ORDER BY ALL

-- name: lines
-- Every mention of an item, with its code.
SELECT row, basket, position, spelling, code
FROM $mentions AS mentions
JOIN $spellings AS spellings USING (spelling)

-- name: all_regular
-- Whether every cell names an item in its only spelling, and no basket repeats one.
SELECT $all_named AND (SELECT (count(*), sum(uses)) FROM $uses AS uses)
    = (SELECT (count(*), sum(support)) FROM $codes AS codes) AS regular

-- name: no_overlay
-- An overlay that changes nothing.
SELECT CAST(0 AS BIGINT) AS row, CAST(0 AS BIGINT) AS anchor, CAST([] AS VARCHAR[]) AS cells
WHERE false

-- name: irregular_long
-- As an overlay, the rows that their codes would not bring back. Repeats are removed, and so are
-- the rows that lack an item or a basket.
WITH firsts AS (
    SELECT min(row) AS row, arg_min(lines.spelling = codes.spelling, row) AS usual
    FROM $lines AS lines
    JOIN $codes AS codes USING (code)
    GROUP BY basket, code
)
SELECT row, row AS anchor, CASE WHEN NOT usual THEN cells END AS cells
FROM $rows AS source
LEFT JOIN firsts USING (row)
WHERE usual IS NOT true

-- name: irregular_baskets
-- As an overlay, the rows that their codes would not bring back. One that names no item is removed.
WITH usual AS (
    SELECT row, count(DISTINCT code) FILTER (lines.spelling = codes.spelling) AS items
    FROM $lines AS lines
    JOIN $codes AS codes USING (code)
    GROUP BY row
)
SELECT row, row AS anchor, CASE WHEN items IS NOT NULL THEN cells END AS cells
FROM $rows AS source
LEFT JOIN usual USING (row)
WHERE items IS DISTINCT FROM len(cells)

-- name: apply_long
-- The first row of each item in each basket, with the code for the item.
WITH firsts AS (SELECT min(row) AS row, code FROM $lines AS lines GROUP BY basket, code)
SELECT
    row_number() OVER (ORDER BY row) AS row,
    list_transform(
        cells, lambda cell, position: if(position = $position, CAST(code AS VARCHAR), cell)
    ) AS cells
FROM $rows AS source
JOIN firsts USING (row)

-- name: apply_baskets
-- Baskets of codes. One with a repeat is irregular and in the key, so its order need not be kept.
WITH gathered AS (
    SELECT row, list_transform(list_sort(list(position << 32 | code)), lambda n: n & 4294967295) AS codes
    FROM $lines AS lines
    GROUP BY row
)
SELECT
    row,
    CAST(
        if($all_regular OR list_unique(codes) = len(codes), codes, list_sort(list_distinct(codes)))
        AS VARCHAR[]
    ) AS cells
FROM gathered

-- name: close_gaps
-- The rows that remain, counted from 1.
SELECT row_number() OVER (ORDER BY row) AS row, cells FROM $rows AS source

-- name: flagged_codes
-- Each row's ids, and the codes of the flags that it sets.
WITH gathered AS (SELECT row, list(code) AS codes FROM $lines AS lines GROUP BY row)
SELECT row, list_select(cells, CAST($positions AS BIGINT[])) AS ids, coalesce(codes, []) AS codes
FROM $rows AS source
LEFT JOIN gathered USING (row)

-- name: as_flags
-- Baskets of codes as rows: the ids, then a flag for each code.
SELECT
    row,
    ids || list_transform(range(1, $codes + 1), lambda code: if(list_contains(codes, code), '1', '0'))
        AS cells
FROM $baskets AS baskets

-- name: undo_baskets
-- Baskets with each code as its item's usual spelling.
WITH cipher AS (SELECT list(spelling ORDER BY code) AS spellings FROM $codes AS codes)
SELECT row, list_select(spellings, CAST(cells AS BIGINT[])) AS cells
FROM $rows AS released
CROSS JOIN cipher

-- name: undo_long
-- Rows with the code as its item's usual spelling.
SELECT
    row,
    list_transform(cells, lambda cell, position: if(position = $position, spelling, cell)) AS cells
FROM $rows AS released
JOIN $codes AS codes ON CAST(code AS VARCHAR) = cells[$position]

-- name: undo_flags
-- Rows with the source's columns, each in its own marks. A flag that was never set has no source.
SELECT
    row,
    list_transform(
        $sources,
        lambda source, position: CASE
            WHEN source BETWEEN 1 AND $ids THEN cells[source]
            WHEN cells[source] = '1' THEN CAST($present AS VARCHAR[])[position]
            ELSE CAST($absent AS VARCHAR[])[position]
        END
    ) AS cells
FROM $rows AS released
