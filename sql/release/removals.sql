-- How many real baskets each item was removed from.
SELECT item, count(*) AS removed
FROM $edits AS edits
ANTI JOIN $copies AS copies USING (basket)
WHERE NOT present
GROUP BY item
