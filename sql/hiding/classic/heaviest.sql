-- The heaviest baskets go first: most hits of one item / 2 ^ (length - 1).
-- Halving a double is exact on every engine, as long as it does not underflow.
SELECT basket, -max(hits) * power(CAST(2 AS DOUBLE), 1 - least(length, 1000)) AS cost
FROM $hits AS hits
GROUP BY basket, length
