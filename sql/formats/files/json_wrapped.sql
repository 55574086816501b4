-- Bare lists as objects of one column.
SELECT '{"items":' || line || '}' AS line FROM $source AS lines WHERE trim(line) <> ''
