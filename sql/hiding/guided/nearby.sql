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
        AND itemset NOT IN (SELECT itemset FROM $doomed AS doomed WHERE sinks)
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
