-- The labels in the lists of one column.
SELECT DISTINCT unnest($listed) AS label FROM $source AS source
