-- The weakest border itemsets that hold each possible victim.
SELECT item, items, count
FROM (SELECT unnest(items) AS item, items, count FROM $border AS border) AS members
WHERE item IN (SELECT item FROM $choices AS choices)
QUALIFY row_number() OVER (PARTITION BY item ORDER BY count, items) <= $most
