-- The shortest real baskets that may be edited. Only some layouts have empty ones.
WITH lengths AS (SELECT basket, count(*) AS length FROM $facts AS facts GROUP BY basket)
SELECT
    ids.basket,
    coalesce(lengths.length, 0) AS length,
    $tie AS tie
FROM $ids AS ids
LEFT JOIN lengths ON lengths.basket = ids.basket
WHERE coalesce(lengths.length, 0) >= $shortest
    AND NOT EXISTS (SELECT 1 FROM $frozen AS frozen WHERE frozen.basket = ids.basket)
ORDER BY 2, 3
LIMIT $size
