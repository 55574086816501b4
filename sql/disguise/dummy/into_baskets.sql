-- The overlay of a basket file's rows with their dummies.
WITH items AS (
    SELECT basket, place, '' AS sort_key, spelling FROM $neighbours AS neighbours
    UNION ALL
    SELECT basket, after, sort_key, dummy FROM $places AS places
)
SELECT basket AS row, basket AS anchor, list(spelling ORDER BY place, sort_key) AS cells
FROM items
GROUP BY basket
