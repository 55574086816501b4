-- The most cells in a row.
SELECT coalesce(max(len(cells)), 0) AS width FROM $source AS source
