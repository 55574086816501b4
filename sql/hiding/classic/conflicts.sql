-- The baskets that hold the fewest sensitive patterns go first or, with a sign of -1, the most.
SELECT basket, $sign * count(*) AS cost FROM $supporters AS supporters GROUP BY basket
