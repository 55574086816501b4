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
