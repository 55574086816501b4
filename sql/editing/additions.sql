-- The added items, each in its usual spelling.
SELECT edits.basket, first(trim(spelling) ORDER BY trim(spelling) <> label, spelling) AS spelling
FROM $edits AS edits
JOIN $spellings AS spellings USING (item)
JOIN $items AS items USING (item)
WHERE present AND role = 'item'
GROUP BY edits.basket, item
