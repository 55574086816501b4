-- Each edited basket, with its twin if it has one.
SELECT basket, tie, size, twin
FROM $wishes AS wishes
LEFT JOIN $pairs AS pairs USING (basket)
WHERE depth = 0
