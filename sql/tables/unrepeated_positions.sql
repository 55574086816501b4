-- The positions in which no value repeats among the first people: only these can be unique.
WITH cells AS (
    SELECT unnest($positions) AS position, trim(unnest(list_select(cells, $positions))) AS cell
    FROM $members AS members
    WHERE row = person AND row <= 2000
)
SELECT unnest($positions)
EXCEPT
SELECT position FROM cells WHERE cell NOT IN ('', $missing) GROUP BY position, cell HAVING count(*) > 1
