-- The commonest lost and ghost patterns: rules where rules were mined, else itemsets.
SELECT fate, antecedent, consequent
FROM $harm AS harm
WHERE (len(antecedent) > 0) = $rules
QUALIFY row_number() OVER (PARTITION BY fate ORDER BY count DESC, antecedent, consequent) <= $most
ORDER BY count DESC, antecedent, consequent
