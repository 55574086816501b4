-- name: select_rules
-- The mined rules that the owner's selectors pick.
WITH worded AS (
    SELECT
        *,
        items_text(antecedent) AS antecedent_text,
        items_text(consequent) AS consequent_text,
        rule_text(antecedent, consequent) AS rule
    FROM $rules AS rules
)
SELECT antecedent, consequent, len(antecedent) + len(consequent) AS size
FROM worded
WHERE $everything
    OR list_has_any(antecedent_keys || consequent_keys, CAST($items AS INTEGER[]))
    OR $condition

-- name: picked
-- The picked rules, or only the shortest of them.
SELECT antecedent, consequent
FROM $rules AS rules
WHERE NOT $shortest OR size = (SELECT min(size) FROM $rules AS rules)
ORDER BY antecedent, consequent
