-- The rows of a long table. A basket stands for a person, and so does a row that is in none.
WITH baskets AS (
    SELECT row, min(row) OVER (PARTITION BY basket) AS first_row FROM $located AS located
)
SELECT row, coalesce(first_row, row) AS person, cells
FROM $rows AS source
LEFT JOIN baskets USING (row)
