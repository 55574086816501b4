-- Every cell that names a removed item, under any of its spellings.
SELECT mentions.row, mentions.basket, mentions.position, edits.item, mentions.spelling
FROM $mentions AS mentions
JOIN $spellings AS spellings USING (spelling)
JOIN $edits AS edits ON edits.basket = mentions.basket AND edits.item = spellings.item
WHERE NOT edits.present
    AND mentions.role = 'item'
    AND NOT list_contains(CAST($categories AS INTEGER[]), edits.item)
