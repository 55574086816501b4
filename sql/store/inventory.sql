-- How many tables and views the file has, and whether it is a workspace.
SELECT count(*) AS tables, count(*) FILTER (table_schema = 'store' AND table_name = 'format') AS ours
FROM information_schema.tables
WHERE table_catalog = current_database()
