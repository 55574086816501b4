-- name: append_values
-- Add one row to a table of the workspace.
INSERT INTO $target BY NAME SELECT $owner

-- name: append
-- Add rows to a table of the workspace, each with the values that say whose it is.
INSERT INTO $target BY NAME SELECT $owner, * FROM $source AS source

-- name: owned
-- The rows of a workspace table that belong to one data set or release.
SELECT * EXCLUDE ($owner) FROM $target AS owned WHERE $owner = $id

-- name: owned_tables
-- The workspace tables whose rows belong to a data set or a release through such a column.
SELECT schema_name || '.' || table_name AS name
FROM duckdb_columns()
WHERE database_name = current_database()
    AND schema_name IN ('store', 'vault')
    AND regexp_full_match(table_name, '[a-z_]+')
    AND column_name = $owner
    AND data_type = $type

-- name: forget
-- Delete the rows of a workspace table that belong to one data set or release.
DELETE FROM $target WHERE $owner = $id
