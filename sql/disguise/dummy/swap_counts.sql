-- How often each victim is swapped.
SELECT spelling, count(*) AS swaps FROM $swaps AS swaps GROUP BY spelling ORDER BY spelling
