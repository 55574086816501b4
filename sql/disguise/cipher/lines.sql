-- Every mention of an item, with its code.
SELECT row, basket, position, spelling, code
FROM $mentions AS mentions
JOIN $spellings AS spellings USING (spelling)
