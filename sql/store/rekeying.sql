-- name: outdated
-- The data sets that earlier rules keyed.
SELECT id FROM store.datasets WHERE keying IS DISTINCT FROM $keying ORDER BY id

-- name: respell_edits
-- Name the edited baskets of a data set on a server by their ids as they are read today.
UPDATE vault.edits SET basket = store.whole_id(basket)
WHERE release IN (SELECT id FROM store.releases WHERE dataset = $dataset)

-- name: mark
-- Note that a data set is up to date.
UPDATE store.datasets SET keying = $keying WHERE id = $dataset

-- name: difference
-- A row that only one of two tables has, if there is any.
(FROM $old AS old EXCEPT FROM $new AS new) UNION ALL (FROM $new AS new EXCEPT FROM $old AS old) LIMIT 1

-- name: new_baskets
-- Each basket's former key, with its key and id now. They are NULL if it had no line with an item.
SELECT old.basket AS was, new.basket, new.id
FROM $old AS old
LEFT JOIN $new AS new
    ON if($by_id, store.whole_id(old.id), CAST(old.basket AS VARCHAR))
        = if($by_id, new.id, CAST(new.basket AS VARCHAR))

-- name: translated_edits
-- A release's edits under today's keys and labels. Where the release kept the item under another
-- spelling of its label or of the basket's id, there is no edit any more. Fake baskets and dummies
-- stay as they are.
WITH kept AS (
    SELECT baskets.basket AS basket_key, labels.label AS item
    FROM $facts AS facts
    JOIN $labels AS labels USING (item)
    JOIN $baskets AS baskets ON baskets.was = facts.basket
    ANTI JOIN $edits AS edits ON edits.basket_key = facts.basket AND edits.item = labels.was
),
translated AS (
    SELECT
        coalesce(baskets.id, edits.basket) AS basket,
        coalesce(labels.label, edits.item) AS item,
        edits.present,
        coalesce(baskets.basket, edits.basket_key) AS basket_key,
        edits.chosen
    FROM $edits AS edits
    LEFT JOIN $baskets AS baskets ON baskets.was = edits.basket_key
    LEFT JOIN $labels AS labels ON labels.was = edits.item
    WHERE baskets.was IS NULL OR baskets.basket IS NOT NULL
)
SELECT basket, item, present, basket_key, bool_or(chosen) AS chosen
FROM translated
ANTI JOIN kept USING (basket_key, item)
GROUP BY ALL

-- name: recount
-- What a data set's record says of its new star.
UPDATE store.datasets
SET implies = $implies, baskets = $baskets, items = $items, lines = $lines, strays = $strays,
    keying = $keying
WHERE id = $dataset
