-- The files behind a connection, the one in use first.
SELECT path FROM duckdb_databases() WHERE path IS NOT NULL ORDER BY database_name <> current_database()
