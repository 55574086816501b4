-- The nearby itemsets, with the lowest count that the moves can leave them. They are watched as
-- far as their hits and their rules fit a board.
WITH hit AS (SELECT number, sum(bit_count(word)) AS hits FROM $index AS index GROUP BY number),
weighed AS (
    SELECT
        nearby.*,
        CASE
            WHEN has_victim AND NOT is_indexed THEN $reach
            ELSE least(coalesce(hits, 0) * $largest_lot, $reach)
        END AS fall,
        coalesce(hits, 0) + ($hits_per_rule::BIGINT << least(size, 16)) AS weight
    FROM $nearby AS nearby
    LEFT JOIN hit USING (number)
)
SELECT
    * EXCLUDE (fall, weight),
    count - CAST(fall AS BIGINT) AS least_count,
    is_indexed AND sum(weight * is_indexed::INTEGER) OVER (ORDER BY number) <= $most AS is_watched
FROM weighed
