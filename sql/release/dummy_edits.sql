-- The edits, and the lines of dummies and decoys that were written with them.
SELECT basket, item, present, basket_key, chosen FROM $edits AS edits
UNION ALL
SELECT DISTINCT ids.id, dummies.dummy, true, mentions.basket, false
FROM $mentions AS mentions
JOIN $dummies AS dummies ON dummies.dummy = trim(mentions.spelling)
JOIN $ids AS ids ON ids.basket = mentions.basket
WHERE mentions.role = 'item'
