-- name: hashes
-- A hash of each cell at the given positions, whatever its case, its outer spaces and a final ".0".
WITH picked AS (SELECT row, list_select(cells, $positions) AS cells FROM $rows AS source),
cells AS (SELECT row, generate_subscripts(cells, 1) AS place, unnest(cells) AS cell FROM picked)
SELECT row, place, hash(lower(regexp_replace(trim(coalesce(cell, '')), '\.0+$', ''))) AS hash FROM cells
