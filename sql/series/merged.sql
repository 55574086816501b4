-- name: outside (portable)
-- The baskets that are not among some others.
SELECT basket FROM $baskets AS baskets ANTI JOIN $others AS others ON others.basket = baskets.basket

-- name: unsent_lines (portable)
-- The lines of the victims that no recipient has yet.
SELECT basket, item
FROM $lines AS lines
ANTI JOIN $sent AS sent ON sent.basket = lines.basket AND sent.item = lines.item
WHERE item IN (SELECT item FROM $victims AS victims)

-- name: effective (portable)
-- A line that was sent cannot be taken back. Where one was picked, its basket loses the sensitive
-- lines that were not sent instead.
WITH futile AS (
    SELECT edits.basket, edits.item
    FROM $edits AS edits
    JOIN $sent AS sent ON sent.basket = edits.basket AND sent.item = edits.item
    WHERE NOT edits.present
)
SELECT basket, item, present
FROM $edits AS edits
ANTI JOIN futile ON futile.basket = edits.basket AND futile.item = edits.item
UNION
SELECT basket, item, false FROM $unsent AS unsent WHERE basket IN (SELECT basket FROM futile)
