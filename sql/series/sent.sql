-- name: keyed_edits
-- A release's recorded edits, under item keys.
SELECT edits.basket_key AS basket, edits.basket AS id, keys.item, edits.present, edits.chosen
FROM $edits AS edits
JOIN $keys AS keys ON keys.label = edits.item

-- name: sent
-- The releases that have left the workspace, in the order in which they first did.
SELECT release FROM store.exports GROUP BY release ORDER BY min(rowid)
