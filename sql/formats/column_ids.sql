-- Rows with their basket's id, joined from the key columns. It is NULL if a part is missing.
WITH keyed AS (
    SELECT
        row,
        list_transform(list_select(cells, $positions), lambda part: trim(coalesce(part, ''))) AS parts,
        cells
    FROM $rows AS source
)
SELECT
    row,
    CASE
        WHEN NOT list_contains(parts, '') AND NOT list_contains(parts, $missing)
        THEN array_to_string(parts, chr(31))
    END AS id,
    cells
FROM keyed
