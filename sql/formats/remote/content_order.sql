-- A server's rows, numbered for a file in the order of their content. Runs on the local engine.
SELECT row_number() OVER (ORDER BY list_select(cells, $basket), cells) AS row, cells
FROM $rows AS source
ORDER BY 1
