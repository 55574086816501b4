-- Rows with the code as its item's usual spelling.
SELECT
    row,
    list_transform(cells, lambda cell, position: if(position = $position, spelling, cell)) AS cells
FROM $rows AS released
JOIN $codes AS codes ON CAST(code AS VARCHAR) = cells[$position]
