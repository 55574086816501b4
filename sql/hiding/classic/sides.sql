-- Each pattern's items as lists. An itemset is all consequent.
SELECT
    goal,
    list(item ORDER BY item) AS items,
    coalesce(list(item ORDER BY item) FILTER (in_antecedent), []) AS antecedent,
    list(item ORDER BY item) FILTER (NOT in_antecedent) AS consequent
FROM $members AS members
GROUP BY goal
