-- The labels by item key.
SELECT label FROM $items AS items ORDER BY item
