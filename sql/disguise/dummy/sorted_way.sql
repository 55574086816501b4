-- The way in which the baskets' items are sorted, judged by a sample, or 0 if they are not.
WITH sample AS (
    SELECT basket, place, trim(spelling) AS label FROM $neighbours AS neighbours ORDER BY ALL LIMIT 1000
),
steps AS (
    SELECT way, $sort_key < lag($sort_key) OVER (PARTITION BY way, basket ORDER BY place) AS falls
    FROM sample
    CROSS JOIN range(1, 4) AS ways(way)
),
sorted AS (
    SELECT way, count(*) FILTER (falls) AS out_of_order
    FROM steps
    GROUP BY way
    HAVING 10 * out_of_order <= count(falls)
)
SELECT coalesce(first(way ORDER BY out_of_order, way), 0) AS way FROM sorted
