-- Every basket's length, a keyed hash of its id, and whether it was edited.
WITH lengths AS (SELECT basket, count(*) AS length FROM $facts AS facts GROUP BY basket),
edited AS (SELECT DISTINCT basket FROM $edited AS lines)
SELECT
    lengths.basket,
    lengths.length,
    CAST('0x' || substr(md5($secret || ids.id), 1, 15) AS BIGINT) AS tie,
    edited.basket IS NOT NULL AS edited
FROM lengths
JOIN $ids AS ids ON ids.basket = lengths.basket
LEFT JOIN edited ON edited.basket = lengths.basket
