-- One swap for each victim in a basket, however often it is named there, numbered from 0 by size.
-- Twins hold slightly commoner items than the baskets that a planner picks. Were each dummy a random
-- sample of the swaps, averaging over its baskets would bring that difference out.
WITH swaps AS (SELECT DISTINCT basket, trim(spelling) AS spelling FROM $victims AS victims)
SELECT
    basket, twin, tie, spelling,
    row_number() OVER (PARTITION BY spelling ORDER BY size, tie) - 1 AS turn
FROM swaps
JOIN $twins AS twins USING (basket)
SEMI JOIN $standing AS standing USING (basket)
