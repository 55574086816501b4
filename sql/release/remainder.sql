-- name: write
-- One row for each that was loaded. One that the release carries has its `place` among those, and
-- any other has all its `cells`. Each column that stayed behind is a column here, and so packs well.
COPY (
    WITH places AS (SELECT row, row_number() OVER (ORDER BY row) AS place FROM $carried AS carried)
    SELECT source.row, places.place, if(places.place IS NULL, source.cells, NULL) AS cells $columns
    FROM $source AS source
    LEFT JOIN places ON places.row = source.row
    ORDER BY source.row
) TO $path (FORMAT parquet, COMPRESSION zstd, PARQUET_VERSION v2)

-- name: completed
-- The rows as they were loaded: each restored row with its other columns, and the rest in between.
SELECT CAST(rest.row AS BIGINT) AS row, coalesce(CAST(rest.cells AS VARCHAR[]), [$cells]) AS cells
FROM (FROM read_parquet($path, hive_partitioning = false) LIMIT $rows) AS rest
LEFT JOIN $restored AS restored ON restored.row = rest.place
ORDER BY 1
