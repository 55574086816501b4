-- name: holders (portable)
-- Bitmaps of the baskets that hold every item of a listed itemset.
SELECT members.number, bitmaps.block, bit_and(bitmaps.word) AS word
FROM $members AS members
JOIN $bitmaps AS bitmaps ON bitmaps.item = members.item
GROUP BY members.number, members.size, bitmaps.block
HAVING count(*) = members.size AND bit_and(bitmaps.word) <> 0

-- name: count_holders (portable)
-- The count of each listed itemset that any basket holds.
SELECT number, CAST(sum(bit_count(word)) AS BIGINT) AS count
FROM $holders AS holders
GROUP BY number
