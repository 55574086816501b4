-- name: places (portable)
-- For each basket of a sent file, the key of the basket that has the same id now, with or without
-- leading zeros. Any other basket gets a key from a hash of its id, the same in every file.
WITH unpadded AS (
    SELECT ltrim(lower(id), '0') AS id, min(basket) AS basket
    FROM $ids AS ids
    GROUP BY ltrim(lower(id), '0')
)
SELECT
    theirs.basket,
    coalesce(
        ids.basket,
        unpadded.basket,
        $far + CAST('0x' || substr(md5(ltrim(lower(theirs.id), '0')), 1, 13) AS BIGINT)
    ) AS place
FROM $theirs AS theirs
LEFT JOIN $ids AS ids ON ids.id = theirs.id
LEFT JOIN unpadded ON unpadded.id = ltrim(lower(theirs.id), '0')

-- name: placed_lines (portable)
-- A sent file's lines under those keys.
SELECT DISTINCT places.place AS basket, lines.item
FROM $lines AS lines
JOIN $places AS places ON places.basket = lines.basket

-- name: agreement (portable)
-- One row: the unedited sent baskets whose ids the data has, and those of them of which one side
-- holds all the other's items.
WITH common AS (
    SELECT places.basket, places.place
    FROM $places AS places
    JOIN $ids AS ids ON ids.basket = places.basket
    ANTI JOIN $edits AS edits ON edits.id = ids.id
    WHERE places.place < $far
),
sides AS (
    SELECT common.basket, theirs.item, 1 AS side FROM common JOIN $theirs AS theirs ON theirs.basket = common.basket
    UNION ALL
    SELECT common.basket, own.item, 2 AS side FROM common JOIN $own AS own ON own.basket = common.place
),
lines AS (SELECT basket, sum(side) AS sides FROM sides GROUP BY basket, item),
baskets AS (
    SELECT CASE WHEN count(DISTINCT nullif(sides, 3)) < 2 THEN 1 END AS agrees FROM lines GROUP BY basket
)
SELECT count(*) AS common, count(agrees) AS agreeing FROM baskets

-- name: apart (portable)
-- Keys that no other file's baskets have.
SELECT basket, $first + row_number() OVER (ORDER BY id) AS place FROM $ids AS ids
