-- The items, the commonest first. Equals come in the random order of their codes.
SELECT item, support FROM $codes AS codes ORDER BY support DESC, code
