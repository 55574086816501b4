-- As edits, the values in the decoy cells of a table.
SELECT basket, item, false AS present
FROM $mentions AS mentions
SEMI JOIN $cells AS cells USING (basket, position)
JOIN $spellings AS spellings USING (spelling)
WHERE NOT list_contains(CAST($spared AS INTEGER[]), item)
