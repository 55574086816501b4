-- A record's list as a column.
CAST(json_extract_string(nullif(json_extract(line, $pointer), 'null'), '$[*]') AS $type) AS $name
