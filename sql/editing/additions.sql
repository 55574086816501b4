-- The added items, each in its usual spelling.
SELECT
    edits.basket,
    first(trim(spelling) ORDER BY trim(spelling) IS DISTINCT FROM $labels[item], spelling) AS spelling
FROM $edits AS edits
JOIN $spellings AS spellings USING (item)
WHERE present AND NOT list_contains(CAST($categories AS INTEGER[]), item)
GROUP BY edits.basket, item
