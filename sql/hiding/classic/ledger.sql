-- name: sides
-- Each pattern's items as lists. An itemset is all consequent.
SELECT
    goal,
    list(item ORDER BY item) AS items,
    coalesce(list(item ORDER BY item) FILTER (in_antecedent), []) AS antecedent,
    list(item ORDER BY item) FILTER (NOT in_antecedent) AS consequent
FROM $members AS members
GROUP BY goal

-- name: goals
-- How far each pattern is above its thresholds. It is exposed while neither figure is negative:
-- `surplus` counts baskets, and `excess` is confidence multiplied out to whole numbers.
WITH bounds AS (
    SELECT
        goal,
        count,
        antecedent_count,
        if(is_rule AND $hide_by = 'confidence', 1, min_count) AS min_count,
        if(is_rule AND $hide_by <> 'support', confidence_top, 0) AS top,
        confidence_bottom AS bottom
    FROM $goals AS goals
)
SELECT
    goal,
    if(goal IN (SELECT goal FROM $served AS served), count - min_count, -1) AS surplus,
    count * bottom - antecedent_count * top AS excess,
    top,
    bottom
FROM bounds

-- name: total_need
-- The removals or additions that all patterns together still need, and how many patterns need any.
SELECT coalesce(sum(need), 0) AS need, count(*) FILTER (need > 0) AS goals FROM $needs AS needs

-- name: append_edits
-- The edits so far, and those of one more round.
SELECT basket, item, present FROM $edits AS edits
UNION ALL
SELECT DISTINCT basket, item, $present AS present FROM $moves AS moves

-- name: lower_goals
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
