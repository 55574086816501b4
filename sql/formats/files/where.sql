-- name: items
-- A basket's items as a condition sees them.
list_filter(list_transform(cells[$first:], lambda cell: trim(cell)), lambda cell: cell <> '')

-- name: cell
-- A cell as a condition sees it: trimmed, and NULL where it has no value.
nullif(nullif(trim(cells[$at]), ''), $missing)

-- name: meeting
-- The rows that meet a user's condition.
SELECT row, cells FROM $source AS source WHERE $condition
