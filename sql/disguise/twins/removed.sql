-- The victims in real baskets.
SELECT basket, item
FROM $edits AS edits
ANTI JOIN $copies AS copies USING (basket)
WHERE NOT present AND NOT list_contains(CAST($categories AS INTEGER[]), item)
