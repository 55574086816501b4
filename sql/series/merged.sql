-- name: unsent_lines
-- The lines with one of these items that no reader has yet.
SELECT basket, item
FROM $lines AS lines
ANTI JOIN $sent AS sent USING (basket, item)
WHERE item IN (SELECT unnest(CAST($items AS INTEGER[])))

-- name: effective
-- A line that was sent cannot be taken back. Where one was picked, its basket loses the sensitive
-- lines that were not sent instead.
WITH futile AS (
    SELECT basket, item FROM $edits AS edits SEMI JOIN $sent AS sent USING (basket, item)
    WHERE NOT present
)
SELECT basket, item, present FROM $edits AS edits ANTI JOIN futile USING (basket, item)
UNION
SELECT basket, item, false FROM $unsent AS unsent SEMI JOIN futile USING (basket)

-- name: outside
-- The baskets that are not among some others.
SELECT basket FROM $baskets AS baskets ANTI JOIN $others AS others USING (basket)
