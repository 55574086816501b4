-- The records as columns.
SELECT $columns FROM $source AS lines WHERE trim(line) <> ''
