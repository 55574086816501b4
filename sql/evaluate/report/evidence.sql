-- name: harmed
-- The commonest lost and ghost patterns: rules where rules were mined, else itemsets.
SELECT antecedent, consequent, fate, count, confidence
FROM $harm AS harm
WHERE (len(antecedent) > 0) = $rules
ORDER BY count DESC, antecedent, consequent
LIMIT $most

-- name: fates
-- Every rule of the release or its original that is not sensitive, with its fate.
WITH harmed AS (
    SELECT list_sort(antecedent) AS antecedent, list_sort(consequent) AS consequent, fate, count, confidence
    FROM $harm AS harm
    WHERE len(antecedent) > 0
),
mined AS (
    SELECT list_sort(antecedent) AS antecedent, list_sort(consequent) AS consequent, count, confidence
    FROM $mined AS mined
)
SELECT * FROM harmed
UNION ALL
SELECT antecedent, consequent, 'kept', count, confidence
FROM mined ANTI JOIN harmed USING (antecedent, consequent)

-- name: points
-- Where rules lie in a plot. Those too close to tell apart share a point.
SELECT DISTINCT fate, count, round(confidence, 3) AS confidence FROM $rules AS rules ORDER BY ALL

-- name: neighbours
-- The rules nearest to some items: those with most of them and fewest others, harmed ones first.
WITH overlapping AS (
    SELECT *, len(list_intersect(antecedent || consequent, $items)) AS shared FROM $rules AS rules
)
SELECT antecedent, consequent, fate, count, confidence
FROM overlapping
WHERE shared > 0
ORDER BY len(antecedent || consequent) - 2 * shared, fate = 'kept', count DESC, antecedent, consequent
LIMIT $most
