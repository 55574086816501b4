-- The sensitive patterns that each real basket holds, item by item.
SELECT basket, goal, item, in_antecedent, locked
FROM $supporters AS supporters
JOIN $goal_items AS goal_items USING (goal)
