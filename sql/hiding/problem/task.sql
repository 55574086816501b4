-- name: tie (portable)
-- An expression: the hash of a basket's id that breaks ties, the same on every engine.
CAST('0x' || substr(md5(ids.id), 1, 15) AS BIGINT)

-- name: held (portable)
-- The baskets behind the set bits of some bitmaps, without those that may not be edited.
WITH held AS (
    SELECT holders.number AS secret, holders.block * 63 + bits.bit AS basket
    FROM $holders AS holders
    CROSS JOIN $bits AS bits
    WHERE ((holders.word >> bits.bit) & 1) = 1
)
SELECT secret, basket
FROM held
ANTI JOIN $frozen AS frozen ON frozen.basket = held.basket

-- name: supporters (portable)
-- The real baskets that hold a pattern, with their lengths and a hash of their ids to break ties.
WITH lengths AS (
    SELECT basket, count(*) AS length
    FROM $facts AS facts
    WHERE basket IN (SELECT basket FROM $held AS held)
    GROUP BY basket
),
described AS (
    SELECT lengths.basket, length, $tie AS tie
    FROM lengths
    JOIN $ids AS ids ON ids.basket = lengths.basket
)
SELECT held.secret, held.basket, described.length, described.tie
FROM $held AS held
JOIN described ON described.basket = held.basket

-- name: lines_of (portable)
-- The lines of the listed baskets.
SELECT basket, item FROM $facts AS facts WHERE basket IN (SELECT basket FROM $baskets AS listed)
