-- Columns that nearly always hold the item of another line of the same basket.
WITH lines AS (SELECT row, basket, lower(trim(cells[$item])) AS item FROM $rows AS source),
foreign_cells AS (
    SELECT position, cells.basket, lower(text) AS word
    FROM $cells AS cells
    JOIN lines USING (row)
    WHERE lower(text) <> item
)
SELECT position
FROM foreign_cells
LEFT JOIN (SELECT DISTINCT basket, item AS word, true AS is_held FROM lines) USING (basket, word)
-- The line that has no neighbour may say so with a word of its own.
WHERE word IN (SELECT item FROM lines)
GROUP BY position
HAVING count(is_held) >= greatest(6, 0.9 * count(*), 0.2 * (SELECT count(*) FROM lines))
    AND count(DISTINCT word) >= 3
