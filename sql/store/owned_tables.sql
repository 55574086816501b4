-- The workspace tables whose rows belong to a data set or a release through such a column.
SELECT schema_name || '.' || table_name AS name
FROM duckdb_columns()
WHERE database_name = current_database()
    AND schema_name IN ('store', 'vault')
    AND regexp_full_match(table_name, '[a-z_]+')
    AND column_name = $owner
    AND data_type = $type
