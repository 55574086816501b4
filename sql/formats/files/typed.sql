-- name: describe
-- The names and types of a query's columns.
DESCRIBE SELECT * FROM $source AS source

-- name: select
-- The given values of each row.
SELECT $values FROM $source AS source

-- name: zoned_text
-- A moment as a cell that is the same in every time zone.
CAST(timezone('UTC', $value) AS VARCHAR) || CASE WHEN isfinite($value) THEN '+00' ELSE '' END

-- name: as_text
-- A value as a cell.
CAST($value AS VARCHAR)

-- name: as_texts
-- A list as cells.
CAST($value AS VARCHAR[])

-- name: cells_of
-- Each row as text cells: its columns, then the items of its list if it has one.
SELECT list_concat(CAST([$cells] AS VARCHAR[]), $items) AS cells FROM $source AS source

-- name: as_before
-- A value as its first type spells it, where that type holds it exactly.
CASE
    WHEN TRY_CAST(TRY_CAST($value AS $was) AS $now) = $value THEN CAST(TRY_CAST($value AS $was) AS VARCHAR)
    ELSE $text
END

-- name: aliased
-- A value under a name.
$value AS $name

-- name: each_item
-- Each label of the baskets, as a row of one cell.
SELECT [label] AS cells FROM (SELECT DISTINCT unnest(cells) AS label FROM $source AS source)

-- name: as_type
-- A cell as a typed value, or NULL.
TRY_CAST($value AS $type)

-- name: select_in_order
-- The given values of each row, in the rows' order.
SELECT $values FROM $source AS source ORDER BY source.row

-- name: cell
-- The cell at a position.
source.cells[$at]

-- name: survives
-- Whether every cell reads the same after it was typed.
bool_and(coalesce($cell, '') = coalesce($again, ''))
