-- The rows that the listed baskets start from.
SELECT located.row, listed.basket, located.cells
FROM $located AS located
JOIN $of AS listed ON listed.model = located.basket
