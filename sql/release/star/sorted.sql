-- Rows in an order that follows from their values alone.
SELECT row_number() OVER (ORDER BY cells) AS row, cells FROM $rows AS source
