-- One row for each basket id of a long table, with a dense key.
WITH first_rows AS (
    SELECT id, min(row) AS first_row
    FROM $identified AS identified
    WHERE id IS NOT NULL
    GROUP BY id
    ORDER BY first_row
)
SELECT row_number() OVER () AS basket, id FROM first_rows
