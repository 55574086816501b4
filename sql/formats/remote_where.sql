-- name: letters
-- The letters that `lower` or `upper` changes, with their results, where either is one in use.
WITH letters AS MATERIALIZED (
    SELECT chr(CAST(range AS INTEGER)) AS letter FROM range(1, 55296)
    UNION ALL
    SELECT chr(CAST(range AS INTEGER)) FROM range(57344, 131072)
)
SELECT letter, $function(letter) AS changed
FROM letters
WHERE changed <> letter AND (contains($used || $function($used), changed) OR contains($used, letter))
