-- The exposed rule that is served next.
SELECT goal
FROM $needs AS needs
JOIN $sides AS sides USING (goal)
ORDER BY len(antecedent) DESC, goal
LIMIT 1
