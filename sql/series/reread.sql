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
