-- name: new_spellings (portable)
-- The spellings that are not known yet.
SELECT spelling, role, mentions
FROM $counted AS counted
ANTI JOIN $known AS known ON known.spelling = counted.spelling

-- name: counted_rows (portable)
-- Of the rows that have a basket, those that name an item.
SELECT row, cells
FROM $placed AS placed
WHERE cells[$position] IN (SELECT spelling FROM $spellings AS spellings)

-- name: loose_rows (portable)
-- The rows that have no basket.
SELECT source.row, 0 AS basket, source.cells
FROM $rows AS source
ANTI JOIN $placed AS placed ON placed.row = source.row

-- name: lines (portable)
-- A basket and an item for every mention. An item named twice in a basket stands twice.
SELECT mentions.basket, spellings.item
FROM $mentions AS mentions
JOIN $spellings AS spellings ON spellings.spelling = mentions.spelling

-- name: count_baskets (portable)
-- The number of baskets that hold anything.
SELECT count(DISTINCT basket) AS baskets FROM $lines AS lines
