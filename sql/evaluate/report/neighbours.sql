-- The rules nearest to some items: those with most of them and fewest others, harmed ones first.
WITH overlapping AS (
    SELECT *, len(list_intersect(antecedent || consequent, $items)) AS shared FROM $rules AS rules
)
SELECT antecedent, consequent, fate, count, confidence
FROM overlapping
WHERE shared > 0
ORDER BY len(antecedent || consequent) - 2 * shared, fate = 'kept', count DESC, antecedent, consequent
LIMIT $most
