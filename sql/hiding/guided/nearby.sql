-- The frequent itemsets that could survive, numbered so that each follows its subsets. If there are
-- too many, those with the commonest items are left out: they mostly mirror the ones without.
WITH ranks AS (
    SELECT
        item,
        CASE
            WHEN item IN (SELECT unnest(CAST($victims AS INTEGER[]))) THEN 0
            ELSE row_number() OVER (ORDER BY count, item)
        END AS rank
    FROM $present AS present
    WHERE size = 1
),
alive AS (
    SELECT itemset, size, items, count
    FROM $present AS present
    WHERE count >= $min_count
        AND itemset NOT IN (SELECT itemset FROM $doomed AS doomed WHERE sinks)
),
ranked AS (
    SELECT itemset, max(rank) AS last_rank, min(rank) = 0 AS has_victim
    FROM (SELECT itemset, unnest(items) AS item FROM alive) AS members
    JOIN ranks USING (item)
    GROUP BY itemset
)
SELECT
    itemset,
    $first - 1 + row_number() OVER lattice AS number,
    alive.size,
    alive.items,
    alive.count,
    baseline.count AS original_count,
    has_victim,
    sum(alive.size) FILTER (has_victim) OVER () <= $most IS NOT FALSE AS is_complete
FROM alive
JOIN ranked USING (itemset)
JOIN $baseline AS baseline USING (itemset)
WINDOW lattice AS (ORDER BY last_rank, alive.size, alive.items ROWS UNBOUNDED PRECEDING)
QUALIFY sum(CASE WHEN has_victim THEN alive.size ELSE 0 END) OVER lattice <= $most
