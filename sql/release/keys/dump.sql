-- Each row as a line of JSON.
SELECT CAST(to_json(whole_row) AS VARCHAR) AS line FROM $source AS whole_row
