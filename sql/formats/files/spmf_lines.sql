-- Each basket as a line of its items' numbers. A code's cells are a label and its number.
WITH items AS (
    SELECT row, unnest(cells) AS label, generate_subscripts(cells, 1) AS position FROM $source AS source
)
SELECT items.row, string_agg(codes.cells[2], ' ' ORDER BY position) AS line
FROM items
JOIN $codes AS codes ON codes.cells[1] = items.label
GROUP BY items.row
