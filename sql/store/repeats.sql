-- name: facts (portable)
-- The fact table: an item counts once in a basket.
SELECT DISTINCT basket, item FROM $lines AS lines

-- name: last_basket
-- The highest basket key.
SELECT max(basket) AS last FROM $lines AS lines

-- name: basket_range
-- The lines of a range of baskets.
SELECT basket, item FROM $lines AS lines WHERE basket >= $first AND basket < $first + $width

-- name: repeating
-- The given number, if any basket of these lines names an item twice.
SELECT $number AS number
FROM $lines AS lines
HAVING count(DISTINCT basket * 4294967296 + item) < count(*)
