-- The baskets that no known one is paired with, placed after all of those.
SELECT basket, $last + row_number() OVER (ORDER BY basket) AS place, mark, items
FROM $marked AS marked
ANTI JOIN $pairs AS pairs USING (basket)
