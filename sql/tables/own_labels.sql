-- Each row's own cells at the given positions, as labels.
SELECT row AS person, list_select(cells, $positions) AS labels FROM $rows AS source
