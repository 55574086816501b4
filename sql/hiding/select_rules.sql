-- The mined rules that the owner's selectors pick.
SELECT antecedent, consequent
FROM $rules AS rules
WHERE $everything
    OR list_has_any(antecedent_keys || consequent_keys, CAST($items AS INTEGER[]))
    OR $condition
ORDER BY antecedent, consequent
