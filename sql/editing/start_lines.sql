-- The lines that the listed baskets start from.
SELECT listed.basket, facts.item
FROM $facts AS facts
JOIN $of AS listed ON listed.model = facts.basket
