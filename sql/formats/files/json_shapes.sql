-- The kinds of JSON value that the records are.
SELECT DISTINCT json_type(nullif(trim(line), '')) FROM $source AS lines WHERE trim(line) <> ''
