-- One row: for each text column, its NULLs and its empty texts.
SELECT $counts FROM $rows AS source
