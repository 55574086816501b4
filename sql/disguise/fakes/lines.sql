-- The lines of the fake baskets, which count from 0.
SELECT (start + unnest(range(noise)) * stride) % width AS basket, code FROM $recipe AS recipe
