-- A value that travelled as text, in its own type again.
CAST($value AS $type) AS $name
