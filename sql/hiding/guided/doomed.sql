-- The frequent itemsets that contain a secret's items. Each is found by the secret's rarest item.
WITH secret_items AS (SELECT *, unnest(items) AS item FROM $secrets AS secrets),
anchors AS (
    SELECT secret_items.items, antecedent, sinks, arg_min(item, singles.count) AS item
    FROM secret_items
    JOIN $itemsets AS singles USING (item)
    WHERE singles.size = 1
    GROUP BY ALL
),
members AS (SELECT itemset, items, unnest(items) AS item FROM $itemsets AS itemsets)
SELECT members.itemset, anchors.antecedent, anchors.sinks
FROM members
JOIN anchors USING (item)
WHERE list_has_all(members.items, anchors.items)
