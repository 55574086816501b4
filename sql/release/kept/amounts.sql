-- What a total may add up: a line's number, or the product of two, as quantity times price.
WITH numbers AS (
    SELECT row, basket, position, number
    FROM $cells AS cells
    WHERE number IS NOT NULL
        AND position NOT IN (SELECT position FROM $steady AS steady)
        AND position NOT IN (SELECT position FROM $serials AS serials)
)
SELECT row, basket, position AS first, 0 AS second, number AS amount FROM numbers
UNION ALL
SELECT row, a.basket, a.position, b.position, a.number * b.number
FROM numbers AS a
JOIN numbers AS b USING (row)
WHERE a.position < b.position
