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
