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
