-- Open the workspace under a name of our own, and only as a DuckDB file whatever its extension.
ATTACH $path AS workspace (TYPE duckdb, READ_ONLY $read_only)
