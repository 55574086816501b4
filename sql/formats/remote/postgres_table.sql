-- The id, schema and name of the table that a quoted name means, if any. In PostgreSQL's dialect.
SELECT pg_class.oid, nspname::text, relname::text
FROM pg_catalog.pg_class
JOIN pg_catalog.pg_namespace ON pg_namespace.oid = relnamespace
WHERE pg_class.oid = to_regclass($1::text)
