-- The blocked cells.
WITH cells AS (
    SELECT row AS basket, generate_subscripts(cells, 1) AS position, unnest(cells) AS cell
    FROM $rows AS source
)
SELECT basket, position FROM cells WHERE cell = $mark
