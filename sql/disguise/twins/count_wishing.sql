-- The number of baskets that want a twin.
SELECT count(DISTINCT basket) AS baskets FROM $wishes AS wishes
