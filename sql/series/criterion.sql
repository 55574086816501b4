-- name: chosen_by_id (portable)
-- The edits that a release chose, for the baskets that have the same ids now. If those mostly lack
-- the lines that they lost, the ids stand for other baskets, in which a move would make up a sale.
WITH matched AS (
    SELECT ids.basket, edits.item, edits.present, edits.move, facts.item AS held
    FROM $edits AS edits
    JOIN $ids AS ids ON ids.id = edits.id
    LEFT JOIN $facts AS facts ON facts.basket = ids.basket AND facts.item = edits.item
    WHERE edits.chosen
)
SELECT basket, item, present, move
FROM matched
WHERE move IS NULL OR (SELECT 2 * count(held) >= count(*) FROM matched WHERE NOT present)

-- name: edit_labels
-- The labels that a release's edits name.
SELECT DISTINCT item FROM $edits AS edits
