-- Proposals: each exposed pattern's victim, from any basket that holds the pattern.
SELECT goal, basket, item, turn, cost
FROM $victims AS victims
JOIN $choices AS choices USING (goal, item)
JOIN $supporters AS supporters USING (goal)
JOIN $costs AS costs USING (basket)
