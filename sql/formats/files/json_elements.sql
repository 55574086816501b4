-- The records of one JSON array.
SELECT CAST(unnest(json_extract($text, '$[*]')) AS VARCHAR) AS line
