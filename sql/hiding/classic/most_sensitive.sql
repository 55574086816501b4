-- The baskets whose items have the greatest sum of sensitivities go first.
SELECT lines.basket, -sum(sensitivities.sensitivity) AS cost
FROM $lines AS lines
JOIN $sensitivities AS sensitivities ON sensitivities.item = lines.item
WHERE lines.basket IN (SELECT basket FROM $supporters AS supporters)
GROUP BY lines.basket
