-- Every basket's looks, a keyed hash of its id, and whether it was edited.
WITH edited AS (SELECT DISTINCT basket FROM $edited AS lines)
SELECT
    looks.basket,
    looks.length,
    looks.weight,
    looks.marks,
    CAST('0x' || substr(md5($secret || ids.id), 1, 15) AS BIGINT) AS tie,
    edited.basket IS NOT NULL AS edited
FROM $looks AS looks
JOIN $ids AS ids ON ids.basket = looks.basket
LEFT JOIN edited ON edited.basket = looks.basket
