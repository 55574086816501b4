-- The named schema, else the current one, if we may create tables there. In PostgreSQL's dialect.
SELECT nspname::text
FROM pg_catalog.pg_namespace
WHERE nspname = coalesce($1::text, current_schema()) AND has_schema_privilege(oid, 'CREATE')
