-- Whether all rows have as many filled cells, some of which are the given text.
WITH written AS (SELECT list_filter(cells, lambda cell: $filled) AS held FROM $source AS source)
SELECT min(len(held)) = max(len(held))
    AND bool_or(list_contains(list_transform(held, lambda cell: trim(cell)), $pad))
FROM written
WHERE len(held) > 0
