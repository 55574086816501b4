-- name: ids_of (portable)
-- The ids of the listed baskets.
SELECT basket, id FROM $ids AS ids WHERE basket IN (SELECT basket FROM $baskets AS listed)

-- name: lines_of
-- The lines of the rows that an overlay changes or adds, where a row is a basket.
SELECT basket, item FROM $lines AS lines WHERE basket IN (SELECT row FROM $overlay AS overlay)

-- name: edits
-- Edits by basket id and label, which outlast the keys. A fake basket's id says what it is.
SELECT
    coalesce(ids.id, 'fake ' || (edits.basket - $first_fake)) AS basket,
    items.label AS item,
    edits.present,
    edits.basket AS basket_key,
    chosen.basket IS NOT NULL AND edits.basket < $first_fake AS chosen
FROM $edits AS edits
JOIN $items AS items ON items.item = edits.item
LEFT JOIN $ids AS ids ON ids.basket = edits.basket
LEFT JOIN $chosen AS chosen ON chosen.basket = edits.basket AND chosen.item = edits.item

-- name: moves
-- Moved lines by label, with the ids of the baskets that gave and took them.
SELECT items.label AS item, donors.id AS donor, receivers.id AS receiver
FROM $moves AS moves
JOIN $items AS items ON items.item = moves.item
JOIN $ids AS donors ON donors.basket = moves.donor
JOIN $ids AS receivers ON receivers.basket = moves.receiver

-- name: dummy_edits
-- The edits, and the lines of dummies and decoys that were written with them.
SELECT basket, item, present, basket_key, chosen FROM $edits AS edits
UNION ALL
SELECT DISTINCT ids.id, dummies.dummy, true, mentions.basket, false
FROM $mentions AS mentions
JOIN $dummies AS dummies ON dummies.dummy = trim(mentions.spelling)
JOIN $ids AS ids ON ids.basket = mentions.basket
WHERE mentions.role = 'item'

-- name: ids_apart
-- The rows with each basket id such as 13.0 spelled so that it is not taken for 13.
SELECT
    row,
    list_transform(
        cells,
        lambda cell, position: if(
            list_contains($positions, position) AND store.whole_id(trim(cell)) <> trim(cell),
            chr(1) || trim(cell),
            cell
        )
    ) AS cells
FROM $rows AS source
