-- The fact table: an item counts once in a basket.
SELECT DISTINCT basket, item FROM $lines AS lines
