-- The rows that remain, counted from 1.
SELECT row_number() OVER (ORDER BY row) AS row, cells FROM $rows AS source
