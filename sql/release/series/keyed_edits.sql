-- A release's recorded edits, under item keys.
SELECT edits.basket_key AS basket, edits.basket AS id, keys.item, edits.present, edits.chosen
FROM $edits AS edits
JOIN $keys AS keys ON keys.label = edits.item
