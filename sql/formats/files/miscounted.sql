-- A row whose first cell is not the number of its other filled cells, if there is one.
WITH held AS (
    SELECT cells[1] AS stated, len(list_filter(cells, lambda cell: $filled)) AS size FROM $source AS source
)
SELECT stated FROM held WHERE size > 0 AND TRY_CAST(stated AS BIGINT) IS DISTINCT FROM size - 1 LIMIT 1
