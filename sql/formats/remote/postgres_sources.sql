-- Every table that this transaction has read, also through views and as a partition: each is
-- locked until it ends. In PostgreSQL's dialect.
SELECT relation FROM pg_catalog.pg_locks WHERE pid = pg_backend_pid() AND relation IS NOT NULL
