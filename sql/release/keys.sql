-- name: dump
-- Each row as a line of JSON.
SELECT CAST(to_json(whole_row) AS VARCHAR) AS line FROM $source AS whole_row

-- name: load
-- The rows that lines of JSON hold. Their names and types come as a value, and never become SQL.
WITH lines AS (SELECT unnest(string_split($text, chr(10))) AS line)
SELECT unnest(from_json_strict(line, $columns)) FROM lines WHERE line <> ''
