-- The highest basket key.
SELECT max(basket) AS last FROM $lines AS lines
