-- Victims: the choice that a pattern shares with the most others, and of those the rarest.
-- Patterns with one victim share a turn, the largest group first.
WITH groups AS (
    SELECT item, row_number() OVER (ORDER BY count(*) DESC, count, item) AS turn
    FROM $choices AS choices
    JOIN $counts AS counts USING (item)
    GROUP BY item, count
)
SELECT goal, arg_min(item, turn) AS item, min(turn) AS turn
FROM $choices AS choices
JOIN groups USING (item)
GROUP BY goal
