-- One swap for each victim in a basket, however often it is named there, numbered from 0 in the
-- order in which the twins were balanced.
WITH swaps AS (SELECT DISTINCT basket, trim(spelling) AS spelling FROM $victims AS victims)
SELECT basket, twin, tie, spelling, row_number() OVER (PARTITION BY spelling ORDER BY tie) - 1 AS turn
FROM swaps
JOIN $twins AS twins USING (basket)
SEMI JOIN $standing AS standing USING (basket)
