-- The files behind a connection, and whether each is the one in use.
SELECT path, database_name = current_database() AS is_current
FROM duckdb_databases()
WHERE path IS NOT NULL
