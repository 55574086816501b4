-- name: postgres_columns
-- The columns of one of our scratch tables or views. In PostgreSQL's dialect.
SELECT
    attname::text,
    typname::text,
    format_type(atttypid, atttypmod) || CASE
        WHEN attcollation <> 0 THEN ' COLLATE ' || attcollation::regcollation::text
        ELSE ''
    END
FROM pg_catalog.pg_attribute
JOIN pg_catalog.pg_type ON pg_type.oid = atttypid
WHERE attrelid = $1::text::regclass AND attnum > 0
ORDER BY attnum

-- name: postgres_table
-- The id, schema and name of the table that a quoted name means, if any. In PostgreSQL's dialect.
SELECT pg_class.oid, nspname::text, relname::text
FROM pg_catalog.pg_class
JOIN pg_catalog.pg_namespace ON pg_namespace.oid = relnamespace
WHERE pg_class.oid = to_regclass($1::text)

-- name: postgres_sources
-- Every table that this transaction has read, also through views and as a partition: each is
-- locked until it ends. In PostgreSQL's dialect.
SELECT relation FROM pg_catalog.pg_locks WHERE pid = pg_backend_pid() AND relation IS NOT NULL

-- name: postgres_schema
-- The named schema, else the current one, if we may create tables there. In PostgreSQL's dialect.
SELECT nspname::text
FROM pg_catalog.pg_namespace
WHERE nspname = coalesce($1::text, current_schema()) AND has_schema_privilege(oid, 'CREATE')
