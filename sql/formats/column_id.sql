-- Rows with their basket's id, where one column holds it. It is NULL if it is missing.
SELECT row, nullif(nullif(trim(cells[$position]), ''), $missing) AS id, cells FROM $rows AS source
