-- The items that may be a pattern's victim: never a locked one and, while there is another,
-- neither one of a protected pattern nor, if the right side is wanted, one of the antecedent.
SELECT goal, item, in_antecedent
FROM $members AS members
WHERE NOT locked
QUALIFY rank() OVER (
    PARTITION BY goal
    ORDER BY $right_side AND in_antecedent, list_contains(CAST($protected AS INTEGER[]), item)
) = 1
