-- A value under a name.
$value AS $name
