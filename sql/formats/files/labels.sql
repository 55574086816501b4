-- The labels that the baskets hold, in order.
SELECT DISTINCT unnest(cells) AS label FROM $source AS source ORDER BY label
