-- The rows that lines of JSON hold. Their names and types come as a value, and never become SQL.
WITH lines AS (SELECT unnest(string_split($text, chr(10))) AS line)
SELECT unnest(from_json_strict(line, $columns)) FROM lines WHERE line <> ''
