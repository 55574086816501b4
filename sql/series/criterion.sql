-- name: chosen_by_id (portable)
-- The edits that hiding chose, for the baskets that have the same ids now.
SELECT ids.basket, edits.item, edits.present
FROM $edits AS edits
JOIN $ids AS ids ON ids.id = edits.id
WHERE edits.chosen

-- name: kept
-- The earlier edits that apply to this data. Where two releases disagree, the item stays out.
SELECT basket, item, bool_and(present) AS present
FROM $edits AS edits
WHERE basket < $far AND item IN (SELECT unnest(CAST($editable AS INTEGER[])))
GROUP BY basket, item

-- name: edit_labels
-- The labels that a release's edits name.
SELECT DISTINCT item FROM $edits AS edits
