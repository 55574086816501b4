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
