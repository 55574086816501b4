-- The items of every itemset that a move may lower.
SELECT number, unnest(items) AS item, len(items) AS size FROM $named AS named
UNION ALL
SELECT number, unnest(items), size FROM $nearby AS nearby WHERE has_victim
