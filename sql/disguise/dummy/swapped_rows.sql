-- The rows of a long table that each dummy line stands for.
SELECT dummy, cells
FROM $placed AS placed
JOIN $victims AS victims ON victims.basket = placed.basket AND trim(victims.spelling) = placed.item
JOIN $rows AS source USING (row)
ORDER BY dummy, cells
