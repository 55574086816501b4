-- Questions to PostgreSQL's catalogue, in its own dialect.

-- name: table
-- The id, schema and name of the table that a quoted name means, if any.
SELECT pg_class.oid, nspname::text, relname::text
FROM pg_catalog.pg_class
JOIN pg_catalog.pg_namespace ON pg_namespace.oid = relnamespace
WHERE pg_class.oid = to_regclass($1::text)

-- name: columns
-- The columns of one of our scratch tables or views.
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

-- name: sources
-- Every table that this transaction has read, also through views and as a partition: each is
-- locked until it ends.
SELECT relation FROM pg_catalog.pg_locks WHERE pid = pg_backend_pid() AND relation IS NOT NULL

-- name: grantees
-- The roles other than its owner that hold a privilege on a table.
SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
FROM pg_catalog.pg_class, aclexplode(relacl)
WHERE oid = $1::text::regclass AND grantee <> relowner

-- name: lenient_collation
-- One row if a collation holds different texts equal.
SELECT 1 FROM pg_catalog.pg_collation WHERE oid = $1::text::regcollation AND NOT collisdeterministic

-- name: schema
-- The named schema, else the current one, if we may create tables there.
SELECT nspname::text
FROM pg_catalog.pg_namespace
WHERE nspname = coalesce($1::text, current_schema()) AND has_schema_privilege(oid, 'CREATE')

-- name: family
-- A table and all that are tied to it, at any remove, by partitioning or inheritance.
WITH RECURSIVE family(member) AS (
    SELECT $1::text::regclass::oid
    UNION
    SELECT CASE member WHEN inhrelid THEN inhparent ELSE inhrelid END
    FROM family
    JOIN pg_catalog.pg_inherits ON member IN (inhrelid, inhparent)
)
SELECT member FROM family
