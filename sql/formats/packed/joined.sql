-- Rows with their cells as one text. A row that an overlay removes has none.
SELECT * REPLACE (if(cells IS NULL, NULL, concat_ws($separator, cells)) AS cells) FROM $rows AS source
