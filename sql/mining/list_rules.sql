-- Rules, the most confident first.
SELECT * EXCLUDE (antecedent_keys, consequent_keys)
FROM $measured AS measured
ORDER BY confidence DESC, count DESC, antecedent_keys, consequent_keys
LIMIT $top
