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
SELECT held.goal, held.basket, described.length, described.tie
FROM $held AS held
JOIN described ON described.basket = held.basket
