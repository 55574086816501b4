-- The most removals that each pattern with a victim to choose may still take: 0 once it is hidden.
-- Removing an antecedent item lowers the confidence more slowly, and at 100% not at all.
WITH sides AS (SELECT goal, bool_or(in_antecedent) AS on_left FROM $choices AS choices GROUP BY goal)
SELECT
    goal,
    if(
        surplus < 0 OR excess < 0,
        0,
        1 + least(surplus, excess // nullif(bottom - if(on_left, top, 0), 0))
    ) AS need
FROM $goals AS goals
JOIN sides USING (goal)
