-- Baskets in their order, each marked by its id or else by what it holds.
WITH contents AS (
    SELECT basket, list_sort(list(item)) AS items
    FROM $lines AS lines
    WHERE NOT $by_id AND item NOT IN (SELECT unnest(CAST($derived AS INTEGER[])))
    GROUP BY basket
)
SELECT
    basket,
    row_number() OVER (ORDER BY basket) AS place,
    CASE WHEN $by_id THEN hash(ids.id) ELSE hash(contents.items) END AS mark,
    coalesce(contents.items, []) AS items
FROM $ids AS ids
LEFT JOIN contents USING (basket)
