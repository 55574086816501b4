-- The first line that is neither blank nor JSON.
SELECT line FROM $source AS lines WHERE trim(line) <> '' AND NOT json_valid(line) ORDER BY rowid LIMIT 1
