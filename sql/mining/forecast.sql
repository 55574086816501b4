-- name: families
-- The largest families of siblings, each as the costs of its cheapest members. A sibling that uses
-- over half of the budget combines with few others, and one that a dimension implies may not.
WITH costed AS (
    SELECT
        parent,
        ((parent_count - count) * $budget + parent_count - $min_count - 1)
            // nullif(parent_count - $min_count, 0) AS cost
    FROM $level AS level
    WHERE 2 * count >= parent_count + $min_count
        AND NOT list_contains(CAST($implied AS INTEGER[]), item)
),
families AS (
    SELECT parent, list_sort(list(coalesce(cost, 0)))[:$most_siblings] AS costs
    FROM costed
    GROUP BY parent
    HAVING count(*) > 2
)
SELECT costs
FROM families
QUALIFY sum(len(costs)) OVER (ORDER BY len(costs) DESC, parent) - len(costs) < $most_steps
