-- The tables and views of the database in use, named as --table takes them.
SELECT if(table_schema = current_schema(), '', table_schema || '.') || table_name AS name
FROM information_schema.tables
WHERE table_catalog IN (current_database(), 'temp')
ORDER BY name
