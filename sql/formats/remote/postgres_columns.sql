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
