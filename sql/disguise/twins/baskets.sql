-- Every basket's length, a keyed hash of its id, and whether it was edited. `size` orders baskets by
-- length and then by how common their items are: planners prefer to edit those with rare ones.
WITH measured AS (
    SELECT facts.basket, count(*) AS length, CAST(sum(supports.weight) AS BIGINT) AS weight
    FROM $facts AS facts
    JOIN $supports AS supports ON supports.item = facts.item
    GROUP BY facts.basket
),
edited AS (SELECT DISTINCT basket FROM $edited AS lines)
SELECT
    measured.basket,
    measured.length,
    measured.length * 4294967296 + measured.weight AS size,
    CAST('0x' || substr(md5($secret || ids.id), 1, 15) AS BIGINT) AS tie,
    edited.basket IS NOT NULL AS edited
FROM measured
JOIN $ids AS ids ON ids.basket = measured.basket
LEFT JOIN edited ON edited.basket = measured.basket
