-- name: read
-- A Parquet file's own columns.
SELECT * FROM read_parquet($path, hive_partitioning = false)

-- name: write
-- A Parquet file of the rows, in their order.
COPY (SELECT * FROM $source AS source) TO $path (FORMAT parquet)
