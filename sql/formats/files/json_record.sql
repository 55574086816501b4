-- Each row as a JSON object.
SELECT row_number() OVER () AS row, CAST(to_json(struct_pack(*COLUMNS(*))) AS VARCHAR) AS line FROM $source AS source
