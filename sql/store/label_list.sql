-- One row: the labels as a list that an item's key indexes.
SELECT coalesce(list(label ORDER BY item), []) AS labels FROM $items AS items
