-- The lines of the fake baskets. A number that no code falls on makes no basket.
SELECT (start + unnest(range(noise)) * stride) % $slots AS basket, code FROM $recipe AS recipe
