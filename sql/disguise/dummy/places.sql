-- After how many of its basket's items each dummy stands: where it sorts if the baskets are sorted,
-- and else at a keyed place. The victim has no say.
WITH items AS (
    SELECT basket, $sort_key AS sort_key
    FROM (SELECT basket, trim(spelling) AS label, $way AS way FROM $neighbours AS neighbours) AS labels
),
dummies AS (
    SELECT basket, label AS dummy, $sort_key AS sort_key, md5($secret || tie || ' ' || label) AS draw
    FROM (SELECT basket, tie, dummy AS label, $way AS way FROM $placed AS placed) AS labels
),
compared AS (
    SELECT
        dummies.*,
        count(items.basket) AS length,
        count(*) FILTER (items.sort_key < dummies.sort_key) AS smaller
    FROM dummies
    LEFT JOIN items USING (basket)
    GROUP BY ALL
)
SELECT
    basket,
    dummy,
    if($way > 0, smaller, CAST('0x' || substr(draw, 1, 15) AS BIGINT) % (length + 1)) AS after,
    coalesce(sort_key, draw) AS sort_key
FROM compared
