-- name: misfits
-- The labels that would not read back the same from a column of this type.
SELECT label
FROM (SELECT unnest(CAST($labels AS VARCHAR[])) AS label) AS labels
WHERE CAST(TRY_CAST(label AS $type) AS VARCHAR) IS DISTINCT FROM label
