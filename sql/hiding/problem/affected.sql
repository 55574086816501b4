-- name: unavoidable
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

-- name: nearby
-- The frequent itemsets that could survive, numbered in an order that looks random. If too many of
-- them hold a victim, only the first are indexed, and stand for the rest.
WITH touched AS (
    SELECT itemset
    FROM (SELECT itemset, unnest(items) AS item FROM $present AS present) AS members
    WHERE item IN (SELECT unnest(CAST($victims AS INTEGER[])))
),
alive AS (
    SELECT
        itemset,
        size,
        items,
        count,
        itemset IN (SELECT itemset FROM touched) AS has_victim,
        size * (1 + count * $density_weight // $baskets) AS effort
    FROM $present AS present
    WHERE count >= $min_count
        AND itemset NOT IN (SELECT itemset FROM $unavoidable AS unavoidable WHERE sinks)
)
SELECT
    alive.* EXCLUDE (effort),
    baseline.count AS original_count,
    $first - 1 + row_number() OVER shuffled AS number,
    has_victim AND sum(effort * has_victim::INTEGER) OVER shuffled <= $most AS is_indexed
FROM alive
JOIN $baseline AS baseline USING (itemset)
WINDOW shuffled AS (
    ORDER BY md5_number(array_to_string(alive.items, ' ')) ROWS UNBOUNDED PRECEDING
)

-- name: indexed
-- Every itemset that a move may lower.
SELECT number, items FROM $named AS named
UNION ALL
SELECT number, items FROM $nearby AS nearby WHERE is_indexed

-- name: relevant_items
-- The items of the itemsets that a move may lower.
SELECT DISTINCT unnest(items) AS item FROM $indexed AS indexed

-- name: relevant_lines (portable)
-- The lines of the listed items.
SELECT basket, item FROM $facts AS facts WHERE item IN (SELECT item FROM $items AS items)
