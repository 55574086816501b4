-- name: describe
-- The names and types of a query's columns.
DESCRIBE SELECT * FROM $source AS source

-- name: select
-- The given values of each row.
SELECT $values FROM $source AS source

-- name: zoned_text
-- An expression: a moment as a cell that is the same in every time zone.
CAST(timezone('UTC', $value) AS VARCHAR) || CASE WHEN isfinite($value) THEN '+00' ELSE '' END

-- name: cells_of
-- Each row as text cells: its columns, then the items of its list if it has one.
SELECT list_concat(CAST([$cells] AS VARCHAR[]), $items) AS cells FROM $source AS source

-- name: as_before
-- An expression: a value as its first type spells it, where that type holds it exactly.
CASE WHEN $again = $value THEN $before ELSE $now END

-- name: each_item
-- Each label of the baskets, as a row of one cell.
SELECT [label] AS cells FROM (SELECT DISTINCT unnest(cells) AS label FROM $source AS source)

-- name: survives
-- An expression: whether every cell reads the same after it was typed.
bool_and(coalesce($cell, '') = coalesce($again, ''))

-- name: select_in_order
-- The given values of each row, in the rows' order.
SELECT $values FROM $source AS source ORDER BY source.row
