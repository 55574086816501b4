-- name: distinct_labels
-- The labels in the lists of one column.
SELECT DISTINCT unnest($listed) AS label FROM $source AS source

-- name: join_labels
-- The rows with one column's lists of labels written as in a pattern.
SELECT * REPLACE (
    array_to_string(
        CASE
            WHEN $plain THEN $listed
            ELSE list_transform($listed, lambda label: label_text(label))
        END,
        ', '
    ) AS $listed
)
FROM $source AS source

-- name: copy_csv
-- The rows as a CSV file.
COPY (SELECT * FROM $source AS source) TO $path (FORMAT csv, HEADER true, COMPRESSION 'none')

-- name: json_rows
-- Each row as a JSON object. JSON has no infinity, so such a number is null.
WITH finite AS (
    SELECT CASE
        WHEN typeof(COLUMNS(*)) NOT IN ('DOUBLE', 'FLOAT') THEN COLUMNS(*)
        WHEN CAST(COLUMNS(*) AS VARCHAR) NOT IN ('inf', '-inf', 'nan', '-nan') THEN COLUMNS(*)
    END
    FROM $source AS source
)
SELECT CAST(to_json(ppdm_row) AS VARCHAR) AS object FROM finite AS ppdm_row
