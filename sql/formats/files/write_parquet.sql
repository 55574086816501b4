-- A Parquet file of the rows, in their order.
COPY (SELECT * FROM $source AS source) TO $path (FORMAT parquet)
