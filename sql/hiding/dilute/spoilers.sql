-- For each sensitive pattern that a holder has, the item that its copy must lose: the first of the
-- consequent, else of the pattern's antecedent. It is NULL if none may go.
WITH choices AS (
    SELECT
        holders.antecedent,
        holders.basket,
        supporters.goal,
        goal_items.in_antecedent,
        CASE WHEN NOT goal_items.locked AND members.item IS NULL THEN goal_items.item END AS item
    FROM $holders AS holders
    JOIN $supporters AS supporters ON supporters.basket = holders.basket
    JOIN $goal_items AS goal_items ON goal_items.goal = supporters.goal
    LEFT JOIN $members AS members
        ON members.antecedent = holders.antecedent AND members.item = goal_items.item
)
SELECT
    antecedent,
    basket,
    coalesce(min(CASE WHEN NOT in_antecedent THEN item END), min(item)) AS strike
FROM choices
GROUP BY antecedent, basket, goal
