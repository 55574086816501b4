-- Lost and ghost itemsets, shaped like rules with no antecedent.
SELECT
    fate,
    CAST([] AS INTEGER[]) AS antecedent,
    items AS consequent,
    coalesce(count_before, count_after) AS count,
    CAST(NULL AS DOUBLE) AS confidence
FROM $fates AS fates
WHERE fate IN ('lost', 'ghost')
