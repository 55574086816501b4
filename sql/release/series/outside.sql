-- The baskets that are not among some others.
SELECT basket FROM $baskets AS baskets ANTI JOIN $others AS others USING (basket)
