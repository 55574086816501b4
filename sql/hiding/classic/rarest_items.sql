-- Victims: each pattern's rarest choice or, with a sign of -1, its commonest.
SELECT goal, arg_min(item, ($sign * count, item)) AS item, goal AS turn
FROM $choices AS choices
JOIN $counts AS counts USING (item)
GROUP BY goal
