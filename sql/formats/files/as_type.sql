-- A cell as a typed value, or NULL.
TRY_CAST($value AS $type)
