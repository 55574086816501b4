-- name: query
-- The rows of a user's SELECT.
SELECT * FROM ($query)
