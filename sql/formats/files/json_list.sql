-- A record's list as a column.
json_extract_string(json_extract(line, $pointer), '$[*]') AS $name
