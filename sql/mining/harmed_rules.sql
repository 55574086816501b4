-- Lost and ghost rules, measured on the side where they can be mined.
SELECT
    fate,
    antecedent,
    consequent,
    coalesce(count_before, count_after) AS count,
    coalesce(confidence_before, confidence_after) AS confidence
FROM $fates AS fates
WHERE fate IN ('lost', 'ghost')
