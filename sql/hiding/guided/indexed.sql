-- Every itemset that a move may lower.
SELECT number, items FROM $named AS named
UNION ALL
SELECT number, items FROM $nearby AS nearby WHERE is_indexed
