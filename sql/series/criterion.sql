-- name: chosen_by_id (portable)
-- The edits that hiding chose, for the baskets that have the same ids now.
SELECT ids.basket, edits.item, edits.present, edits.move
FROM $edits AS edits
JOIN $ids AS ids ON ids.id = edits.id
WHERE edits.chosen

-- name: kept
-- The earlier edits that apply to this data. Where two releases disagree, the item stays out.
SELECT basket, item, bool_and(present) AS present
FROM $edits AS edits
WHERE basket < $far AND item IN (SELECT unnest(CAST($editable AS INTEGER[])))
GROUP BY basket, item

-- name: kept_moves
-- The earlier moves whose donor and receiver are both in this data.
SELECT DISTINCT donors.item, donors.basket AS donor, receivers.basket AS receiver
FROM $edits AS donors
JOIN $edits AS receivers ON receivers.move = donors.move AND receivers.item = donors.item
WHERE receivers.present AND NOT donors.present AND greatest(donors.basket, receivers.basket) < $far
QUALIFY receiver = min(receiver) OVER (PARTITION BY donors.item, donor)
    AND donor = min(donor) OVER (PARTITION BY donors.item, receiver)

-- name: split_moves
-- One row: how many lines were moved earlier between a basket of this data and one that it lacks.
SELECT count(*)
FROM (SELECT DISTINCT basket, item FROM $edits AS edits WHERE move IS NOT NULL AND basket < $far) AS halves
ANTI JOIN (SELECT item, unnest([donor, receiver]) AS basket FROM $moves AS moves) AS whole
    USING (basket, item)

-- name: edit_labels
-- The labels that a release's edits name.
SELECT DISTINCT item FROM $edits AS edits
