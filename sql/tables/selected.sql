-- Each row with only the cells at the given positions, counting once.
SELECT list_select(cells, $positions) AS cells, 1 AS weight FROM $rows AS source
