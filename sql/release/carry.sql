-- name: among (portable)
-- The rows that were counted.
SELECT row, cells FROM $rows AS source WHERE row IN (SELECT row FROM $counted AS counted)

-- name: renumbered
-- Ordered rows, counted from 1 again.
SELECT row_number() OVER (ORDER BY row) AS row, cells FROM $rows AS source

-- name: written
-- The rows that an overlay writes.
SELECT row, cells FROM $overlay AS overlay WHERE cells IS NOT NULL

-- name: narrowed_overlay
-- An overlay that writes other cells in the same rows.
SELECT row, overlay.anchor, written.cells
FROM $overlay AS overlay
LEFT JOIN $written AS written USING (row)

-- name: touched_rows
-- How many rows an overlay removes, changes and adds. The source's are numbered up to `last`.
SELECT
    count(*) FILTER (cells IS NULL) AS rows_removed,
    count(cells) FILTER (row = anchor AND row <= $last) AS rows_changed,
    count(cells) FILTER (row <> anchor OR row > $last) AS rows_added
FROM $overlay AS overlay
