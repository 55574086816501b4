-- A level's size, its pairs of siblings, and the most siblings that are as common as their parent.
WITH families AS (
    SELECT count(*) AS siblings, count(*) FILTER (as_common_as_parent) AS alike
    FROM $level AS level
    GROUP BY parent
)
SELECT
    coalesce(sum(siblings), 0) AS size,
    coalesce(sum(siblings * (siblings - 1) // 2), 0) AS joins,
    coalesce(max(alike), 0) AS alike
FROM families
