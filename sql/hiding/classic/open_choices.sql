-- The possible victims of the patterns that are still exposed.
SELECT goal, item, in_antecedent
FROM $choices AS choices
JOIN $goals AS goals USING (goal)
WHERE surplus >= 0 AND excess >= 0
