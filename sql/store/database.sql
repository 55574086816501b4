-- name: use
-- Unqualified names are the workspace's.
USE workspace

-- name: secret
-- The 256 bits behind every keyed draw in this workspace.
SELECT secret FROM vault.secret

-- name: detach
-- Let go of the workspace file.
USE memory;
DETACH DATABASE IF EXISTS workspace

-- name: compression
-- Trying these takes much of the time that storing rows does. DuckDB ignores this setting in the
-- configuration of a new instance.
SET disabled_compression_methods = 'fsst,dictionary,roaring,rle'

-- name: attach
-- Open the workspace under a name of our own, and only as a DuckDB file whatever its extension.
-- With small row groups, even a small data set is written and scanned by all threads.
ATTACH $path AS workspace (TYPE duckdb, READ_ONLY $read_only, ROW_GROUP_SIZE 32768)

-- name: inventory
-- How many tables and views the file has, and whether it is a workspace.
SELECT count(*) AS tables, count(*) FILTER (table_schema = 'store' AND table_name = 'format') AS ours
FROM information_schema.tables
WHERE table_catalog = current_database()

-- name: format
-- The workspace's format version.
SELECT max(version) AS version FROM store.format
