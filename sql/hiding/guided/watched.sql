-- The nearby itemsets, with the lowest count that the moves can leave them, as far as their hits
-- and their rules fit the index.
WITH hit AS (SELECT number, sum(bit_count(word)) AS hits FROM $index AS index GROUP BY number),
weighed AS (
    SELECT
        nearby.*,
        count - CAST(least(coalesce(hits, 0) * $largest_lot, $reach) AS BIGINT) AS least_count,
        coalesce(hits, 0) + has_victim::BIGINT * ($hits_per_rule::BIGINT << least(size, 30)) AS weight
    FROM $nearby AS nearby
    LEFT JOIN hit USING (number)
)
SELECT * REPLACE (is_complete AND sum(weight) OVER () <= $most AS is_complete)
FROM weighed
QUALIFY sum(weight) OVER (ORDER BY number) <= $most
