-- Each row with only the cells at the given positions.
SELECT row, list_select(cells, $positions) AS cells FROM $rows AS source
