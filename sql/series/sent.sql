-- name: keyed_edits
-- A release's recorded edits, under item keys. The two halves of a moved line share a `move`.
WITH halves AS (
    SELECT item, unnest([donor, receiver]) AS basket, unnest([false, true]) AS present,
        CAST(hash(item, donor, receiver) >> 1 AS BIGINT) AS move
    FROM $moves AS moves
)
SELECT
    edits.basket_key AS basket, edits.basket AS id, keys.item, edits.present, edits.chosen,
    min(halves.move) AS move
FROM $edits AS edits
JOIN $keys AS keys ON keys.label = edits.item
LEFT JOIN halves
    ON halves.item = edits.item AND halves.basket = edits.basket AND halves.present = edits.present
GROUP BY ALL

-- name: sent
-- The releases that have left the workspace, in the order in which they first did.
SELECT release FROM store.exports GROUP BY release ORDER BY min(rowid)
