-- The edits that hiding chose, for the baskets that have the same ids now.
SELECT ids.basket, edits.item, edits.present
FROM $edits AS edits
JOIN $ids AS ids ON ids.id = edits.id
WHERE edits.chosen
