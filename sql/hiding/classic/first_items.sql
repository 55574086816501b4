-- Victims: an item that the owner hides if the pattern has one, or else its first.
SELECT
    goal,
    arg_min(item, (NOT list_contains(CAST($hidden AS INTEGER[]), item), item)) AS item,
    goal AS turn
FROM $choices AS choices
GROUP BY goal
