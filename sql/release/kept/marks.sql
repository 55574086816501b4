-- Columns with a value that stands on just one line of nearly every basket: the first, say.
WITH several AS (SELECT basket FROM $contents AS contents WHERE lines > 1),
marked AS (
    SELECT position, text
    FROM $cells AS cells
    JOIN several USING (basket)
    GROUP BY position, text, basket
    HAVING count(*) = 1
)
SELECT position
FROM marked
GROUP BY position, text
HAVING count(*) >= greatest(12, 0.95 * (SELECT count(*) FROM several))
