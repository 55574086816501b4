-- name: lines_without_id
-- Among the first rows, the lines that have an item and lack an id, and those that repeat an id.
WITH lines AS (
    SELECT list_select(cells, $ids) AS id, len(list_filter(id, lambda cell: $filled)) = len($ids) AS has_id
    FROM $source AS source
    WHERE row <= $most AND trim(cells[$item]) <> ''
)
SELECT count(*) FILTER (NOT has_id), count(*) FILTER (has_id) - count(DISTINCT id) FILTER (has_id)
FROM lines

-- name: id_filled
-- The rows, with a blank at the position replaced by the nearest value above it.
WITH ids AS (
    SELECT
        row,
        cells,
        last_value(CASE WHEN trim(cells[$position]) <> '' THEN cells[$position] END IGNORE NULLS)
            OVER (ORDER BY row) AS id
    FROM $source AS source
)
SELECT row, list_transform(cells, lambda cell, n: if(n = $position, coalesce(id, cell), cell)) AS cells
FROM ids

-- name: runs
-- Each row, with whether it is the first of a run of equal ids.
SELECT
    row,
    cells,
    list_select(cells, $ids) IS DISTINCT FROM lag(list_select(cells, $ids)) OVER (ORDER BY row) AS is_first
FROM $source AS source

-- name: first_line_only
-- The positions that are filled on some first lines and blank on all later lines.
WITH spread AS (
    SELECT is_first, unnest(cells) AS cell, generate_subscripts(cells, 1) AS position FROM $source AS source
)
SELECT position
FROM spread
GROUP BY position
HAVING bool_or(is_first AND $filled) AND bool_and(NOT $filled) FILTER (NOT is_first)
ORDER BY position

-- name: filled
-- The rows, with their first line's cells at the given positions.
WITH lines AS (
    SELECT row, cells, last_value(CASE WHEN is_first THEN cells END IGNORE NULLS) OVER (ORDER BY row) AS first_line
    FROM $source AS runs
)
SELECT row, list_transform(cells, lambda cell, n: if(list_contains($positions, n), first_line[n], cell)) AS cells
FROM lines

-- name: blanked
-- The rows, with the filled columns blank again below a basket's first line.
-- `places` gives each filled column's place in an exception's cells, and is NULL for the others.
SELECT
    runs.row,
    list_transform(runs.cells, lambda cell, n: CASE
        WHEN $places[n] IS NULL THEN cell
        WHEN exceptions.row IS NOT NULL THEN exceptions.cells[$places[n]]
        WHEN is_first THEN cell
        ELSE CAST($blank AS VARCHAR)
    END) AS cells
FROM $source AS runs
LEFT JOIN $exceptions AS exceptions ON exceptions.row = runs.row

-- name: exceptions
-- The rows that blanking does not give back, with what they had at the filled positions.
SELECT before.row, list_select(before.cells, $positions) AS cells
FROM $source AS blanked
JOIN $before AS before ON before.row = blanked.row
WHERE before.cells IS DISTINCT FROM blanked.cells
ORDER BY before.row
