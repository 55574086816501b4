-- name: members
-- Each item of each itemset, with its position.
SELECT number, generate_subscripts(items, 1) AS position, unnest(items) AS item FROM $itemsets AS itemsets
