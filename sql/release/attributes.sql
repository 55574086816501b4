-- name: meant (portable)
-- The original's items row by row, and those of its attributes that the release lacks.
SELECT mentions.row, mentions.basket, ids.id, spellings.item, list_contains($lent, spellings.item) AS is_lent
FROM $mentions AS mentions
JOIN $spellings AS spellings ON spellings.spelling = mentions.spelling
JOIN $ids AS ids ON ids.basket = mentions.basket
WHERE list_contains($lent, spellings.item) OR NOT list_contains($followers, spellings.item)

-- name: same_rows
-- Where each row is a basket and none was added, a basket has the same key in both.
SELECT basket AS original, basket FROM $ids AS ids

-- name: same_ids (portable)
-- The baskets of the original, each with the released one that has its id.
SELECT DISTINCT meant.basket AS original, ids.basket
FROM $meant AS meant
JOIN $ids AS ids ON ids.id = meant.id

-- name: with_attributes (portable)
-- The released facts, and each attribute that stood on all rows of its basket or on a line that the
-- basket still has.
WITH sizes AS (SELECT basket, count(DISTINCT row) AS size FROM $meant AS meant GROUP BY basket),
spread AS (
    SELECT basket, item, count(DISTINCT row) AS size FROM $meant AS meant WHERE is_lent GROUP BY basket, item
)
SELECT basket, item FROM $facts AS facts
UNION
SELECT pairs.basket, spread.item
FROM spread
JOIN sizes ON sizes.basket = spread.basket AND sizes.size = spread.size
JOIN $pairs AS pairs ON pairs.original = spread.basket
UNION
SELECT pairs.basket, lent.item
FROM $meant AS lent
JOIN $meant AS own ON own.row = lent.row
JOIN $pairs AS pairs ON pairs.original = lent.basket
JOIN $facts AS facts ON facts.basket = pairs.basket AND facts.item = own.item
WHERE lent.is_lent AND NOT own.is_lent
