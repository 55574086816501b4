-- The neighbours after some removals.
WITH losses AS (
    SELECT items, count(*) AS loss
    FROM (SELECT DISTINCT basket, item, contents FROM $moves AS moves) AS removals
    JOIN (
        SELECT unnest(items) AS item, items
        FROM (SELECT DISTINCT items FROM $neighbours AS neighbours) AS watched
    ) AS members USING (item)
    WHERE list_has_all(contents, items)
    GROUP BY items
)
SELECT item, items, count - coalesce(loss, 0) AS count
FROM $neighbours AS neighbours
LEFT JOIN losses USING (items)
