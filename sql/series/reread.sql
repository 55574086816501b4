-- name: under_own_keys (portable)
-- A sent file's lines under the keys of the baskets that have the same ids now, with or without
-- leading zeros. Any other basket gets a key from a hash of its id, the same in every file.
WITH unpadded AS (
    SELECT ltrim(lower(id), '0') AS id, min(basket) AS basket
    FROM $ids AS ids
    GROUP BY ltrim(lower(id), '0')
),
keyed AS (
    SELECT
        theirs.basket AS sent_basket,
        coalesce(
            ids.basket,
            unpadded.basket,
            $far + CAST('0x' || substr(md5(ltrim(lower(theirs.id), '0')), 1, 13) AS BIGINT)
        ) AS basket
    FROM $theirs AS theirs
    LEFT JOIN $ids AS ids ON ids.id = theirs.id
    LEFT JOIN unpadded ON unpadded.id = ltrim(lower(theirs.id), '0')
)
SELECT DISTINCT keyed.basket, lines.item
FROM $lines AS lines
JOIN keyed ON keyed.sent_basket = lines.basket
