-- Open the workspace under a name of our own, and only as a DuckDB file whatever its extension.
-- With small row groups, even a small data set is written and scanned by all threads.
ATTACH $path AS workspace (TYPE duckdb, READ_ONLY $read_only, ROW_GROUP_SIZE 32768)
