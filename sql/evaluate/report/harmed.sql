-- The commonest lost and ghost patterns: rules where rules were mined, else itemsets.
SELECT antecedent, consequent, fate, count, confidence
FROM $harm AS harm
WHERE (len(antecedent) > 0) = $rules
ORDER BY count DESC, antecedent, consequent
LIMIT $most
