-- A Parquet file's own columns.
SELECT * FROM read_parquet($path, hive_partitioning = false)
