-- The cells that mirror the victims in their twins, where the twin lacks the victim.
SELECT DISTINCT twin AS row, twin AS basket, position
FROM $victims AS victims
JOIN $twins AS twins USING (basket)
ANTI JOIN $facts AS facts ON facts.basket = twins.twin AND facts.item = victims.item
WHERE twin IS NOT NULL
