-- Rows with no id of their own: the row's number serves.
SELECT row, CAST(row AS VARCHAR) AS id, cells FROM $rows AS source
