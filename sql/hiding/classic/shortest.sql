-- The shortest baskets go first.
SELECT DISTINCT basket, length AS cost FROM $supporters AS supporters
