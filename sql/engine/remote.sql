-- name: received
-- The rows that a server sent as lines of JSON. Runs on the local engine.
SELECT * FROM read_json($path, format = 'newline_delimited', columns = $columns)
