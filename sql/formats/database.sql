-- name: tables
-- The tables and views of the database in use, named as --table takes them.
SELECT if(table_schema = current_schema(), '', table_schema || '.') || table_name AS name
FROM information_schema.tables
WHERE table_catalog IN (current_database(), 'temp')
ORDER BY name

-- name: definitions
-- Every table, view and macro that a query could use, with the SQL behind it.
SELECT table_name AS name, NULL AS sql FROM duckdb_tables()
UNION ALL
SELECT view_name, sql FROM duckdb_views() WHERE NOT internal
UNION ALL
SELECT function_name, macro_definition FROM duckdb_functions() WHERE NOT internal

-- name: create
-- A new table of these rows, in their order.
CREATE TABLE $table AS SELECT * FROM $source AS source

-- name: done
-- The answer to a statement that gives no rows.
SELECT true AS done

-- name: drop
-- Make room for a table that --force replaces.
DROP TABLE IF EXISTS $table

-- name: begin_reading
-- A transaction in which not even a sequence can move.
BEGIN TRANSACTION READ ONLY

-- name: scan
-- A table's rows, in the order of a plain scan.
SELECT * FROM $table

-- name: cast
-- A value that travelled as text, in its own type again.
CAST($value AS $type) AS $name

-- name: files
-- The files behind a connection, the one in use first.
SELECT path FROM duckdb_databases() WHERE path IS NOT NULL ORDER BY database_name <> current_database()

-- name: plan
-- Where a table's rows come from: the plan names the stored tables behind any view.
EXPLAIN (FORMAT json) SELECT * FROM $table

-- name: transaction
-- The same number twice only inside a transaction.
SELECT txid_current() AS id
