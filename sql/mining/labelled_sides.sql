-- Patterns with labels in place of keys. They must be stored: in a join, each row would get a copy
-- of all the labels.
WITH labelled AS (
    SELECT patterns.*, list_select(vocabulary.labels, antecedent || consequent) AS labels
    FROM $patterns AS patterns
    CROSS JOIN $labels AS vocabulary
)
SELECT * EXCLUDE (labels) REPLACE (
    labels[:len(antecedent)] AS antecedent, labels[len(antecedent) + 1:] AS consequent
)
FROM labelled
