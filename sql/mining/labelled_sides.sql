-- Patterns with labels in place of keys. Each mention of the list of labels is dear to plan.
WITH labelled AS (
    SELECT *, list_select($labels, antecedent || consequent) AS labels FROM $patterns AS patterns
)
SELECT * EXCLUDE (labels) REPLACE (
    labels[:len(antecedent)] AS antecedent, labels[len(antecedent) + 1:] AS consequent
)
FROM labelled
