-- A record's value as a column.
CAST(json_extract_string(line, $pointer) AS $type) AS $name
