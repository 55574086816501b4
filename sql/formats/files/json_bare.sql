-- Each basket as a JSON list.
SELECT row_number() OVER () AS row, CAST(to_json(#1) AS VARCHAR) AS line FROM $source AS source
