-- The additions to write down. A category follows its items by itself.
SELECT basket, item, present
FROM $edits AS edits
WHERE NOT list_contains(CAST($categories AS INTEGER[]), item)
