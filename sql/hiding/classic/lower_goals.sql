-- The patterns after some removals.
WITH changes AS (SELECT goal, sum(hit) AS hits, sum(fall) AS fall FROM $moves AS moves GROUP BY goal)
SELECT
    goal,
    CAST(surplus - coalesce(hits, 0) AS BIGINT) AS surplus,
    CAST(excess - coalesce(fall, 0) AS BIGINT) AS excess,
    top,
    bottom
FROM $goals AS goals
LEFT JOIN changes USING (goal)
