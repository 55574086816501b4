-- The positions in which no two people have the same value, and most people have one.
WITH cells AS (
    SELECT unnest($positions) AS position, unnest(list_select(cells, $positions)) AS cell
    FROM $members AS members
    WHERE row = person
),
filled AS (SELECT position, nullif(nullif(trim(cell), ''), $missing) AS cell FROM cells)
SELECT position
FROM filled
GROUP BY position
HAVING count(DISTINCT cell) = count(cell) AND 2 * count(cell) > count(*) AND count(*) > 1
ORDER BY position
