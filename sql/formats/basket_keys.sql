-- One row for each basket id of a long table, with a dense key. A WHERE would work the id out twice.
WITH first_rows AS (
    SELECT id, min(row) AS first_row
    FROM $identified AS identified
    GROUP BY id
    HAVING count(id) > 0
    ORDER BY first_row
)
SELECT row_number() OVER () AS basket, id FROM first_rows
