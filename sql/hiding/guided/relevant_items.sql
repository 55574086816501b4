-- The items of the itemsets that a move may lower.
SELECT DISTINCT unnest(items) AS item FROM $indexed AS indexed
