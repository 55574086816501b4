-- A shortlist that leaves no basket out.
SELECT DISTINCT basket, tie, 0 AS spare FROM $supporters AS supporters
