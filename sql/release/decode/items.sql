-- Each code's item, keyed in the order of the labels, and its support in the outsourced file.
SELECT
    code,
    CAST(row_number() OVER (ORDER BY label) AS INTEGER) AS item,
    label,
    support + coalesce(noise, 0) AS served
FROM $codes AS codes
LEFT JOIN $recipe AS recipe USING (code)
