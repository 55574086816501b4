-- Edits by basket id and label, which outlast the keys. A fake basket's id says what it is.
SELECT
    coalesce(ids.id, 'fake ' || (edits.basket - $first_fake)) AS basket,
    $labels[edits.item] AS item,
    edits.present
FROM $edits AS edits
LEFT JOIN $ids AS ids USING (basket)
