-- Rows as typed columns. Their order follows from their content alone, so it points at no edit.
SELECT $columns
FROM $rows AS source
ORDER BY list_select(source.cells, $basket), source.cells
