-- Each row as a JSON object. JSON has no infinity, so such a number is null.
WITH finite AS (
    SELECT CASE
        WHEN typeof(COLUMNS(*)) NOT IN ('DOUBLE', 'FLOAT') THEN COLUMNS(*)
        WHEN CAST(COLUMNS(*) AS VARCHAR) NOT IN ('inf', '-inf', 'nan', '-nan') THEN COLUMNS(*)
    END
    FROM $source AS source
)
SELECT CAST(to_json(ppdm_row) AS VARCHAR) AS object FROM finite AS ppdm_row
