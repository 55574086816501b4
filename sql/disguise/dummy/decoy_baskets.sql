-- The number of baskets that hold a decoy. None of them was edited otherwise.
SELECT count(DISTINCT basket) AS baskets FROM $placed AS placed WHERE item IS NULL
