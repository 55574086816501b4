-- name: rows_above
-- For each place, the number of rows down to it.
WITH merged AS (
    SELECT row, 1 AS is_data FROM $source AS source
    WHERE row <= (SELECT max(row) FROM $places AS places)
    UNION ALL
    SELECT row, 0 FROM $places AS places
)
SELECT row, sum(is_data) OVER (ORDER BY row) AS above FROM merged QUALIFY is_data = 0

-- name: comments
-- Each comment line, with the number of data lines above it.
SELECT count(*) FILTER (rowid >= $start AND regexp_matches(line, $data)) OVER (ORDER BY rowid) AS above, line
FROM $source AS lines
QUALIFY regexp_matches(line, $comment)
ORDER BY rowid
