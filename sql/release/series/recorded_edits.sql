-- Edits by basket id and label, which outlast the keys. A fake basket's id says what it is.
SELECT
    coalesce(ids.id, 'fake ' || (edits.basket - $first_fake)) AS basket,
    $labels[edits.item] AS item,
    edits.present,
    edits.basket AS basket_key,
    chosen.basket IS NOT NULL AND edits.basket < $first_fake AS chosen
FROM $edits AS edits
LEFT JOIN $ids AS ids ON ids.basket = edits.basket
LEFT JOIN $chosen AS chosen ON chosen.basket = edits.basket AND chosen.item = edits.item
