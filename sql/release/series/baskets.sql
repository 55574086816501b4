-- The distinct baskets of some rows.
SELECT DISTINCT basket FROM $source AS source
