-- The baskets that hold a pattern after some removals, one a basket.
SELECT
    goal,
    basket,
    if(basket IN (SELECT basket FROM $moves AS moves), length - 1, length) AS length,
    tie,
    spared
FROM $supporters AS supporters
ANTI JOIN $moves AS moves USING (goal, basket)
