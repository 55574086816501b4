-- name: chosen_by_id (portable)
-- The edits that hiding chose, for the baskets that have the same ids now.
SELECT ids.basket, edits.item, edits.present, edits.move
FROM $edits AS edits
JOIN $ids AS ids ON ids.id = edits.id
WHERE edits.chosen

-- name: edit_labels
-- The labels that a release's edits name.
SELECT DISTINCT item FROM $edits AS edits
