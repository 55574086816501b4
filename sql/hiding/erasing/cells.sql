-- name: returns_apart (portable)
-- The cells, with a cell of their own for the baskets in which most lines have a negative amount.
WITH lines AS (
    SELECT
        located.basket,
        max(CASE WHEN ltrim(located.cells[positions.position]) LIKE '-_%' THEN 1 ELSE 0 END) AS is_negative
    FROM $located AS located
    CROSS JOIN $positions AS positions
    GROUP BY located.basket, located.row
),
returned AS (SELECT basket FROM lines GROUP BY basket HAVING 2 * sum(is_negative) > count(*))
SELECT
    cells.basket,
    cells.id,
    cells.cell || CASE WHEN returned.basket IS NULL THEN '' ELSE ' (returns)' END AS cell
FROM $cells AS cells
LEFT JOIN returned ON returned.basket = cells.basket
