-- Lost and ghost rules, measured on the side where they can be mined.
SELECT
    fate,
    list_select($labels, antecedent) AS antecedent,
    list_select($labels, consequent) AS consequent,
    coalesce(count_before, count_after) AS count,
    coalesce(confidence_before, confidence_after) AS confidence
FROM $fates AS fates
WHERE fate IN ('lost', 'ghost')
