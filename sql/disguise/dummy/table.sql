-- The dummy table: what each dummy stands for, which is NULL for a decoy, and in how many baskets.
SELECT dummy, item, count(*) AS baskets FROM $placed AS placed GROUP BY dummy, item ORDER BY dummy
