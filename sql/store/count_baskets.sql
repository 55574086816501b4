-- The number of baskets that hold anything.
SELECT count(DISTINCT basket) AS baskets FROM $lines AS lines
