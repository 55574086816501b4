-- Patterns with labels in place of keys. The labels are joined in a step of their own: within
-- another join, each row would get a copy of them all.
WITH labelled AS (
    SELECT patterns.*, list_select(vocabulary.labels, antecedent || consequent) AS labels
    FROM $patterns AS patterns
    CROSS JOIN $labels AS vocabulary
)
SELECT * EXCLUDE (labels) REPLACE (
    labels[:len(antecedent)] AS antecedent, labels[len(antecedent) + 1:] AS consequent
)
FROM labelled
