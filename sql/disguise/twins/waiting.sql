-- The wishes of the baskets that have no twin yet.
SELECT *
FROM $wishes AS wishes
ANTI JOIN $pairs AS pairs USING (basket)
QUALIFY NOT $only_deepest OR depth = max(depth) OVER (PARTITION BY basket)
