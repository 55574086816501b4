-- The first row of each item in each basket, with the code for the item.
WITH firsts AS (SELECT min(row) AS row, code FROM $lines AS lines GROUP BY basket, code)
SELECT
    row_number() OVER (ORDER BY row) AS row,
    list_transform(
        cells, lambda cell, position: if(position = $position, CAST(code AS VARCHAR), cell)
    ) AS cells
FROM $rows AS source
JOIN firsts USING (row)
