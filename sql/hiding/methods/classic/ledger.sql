-- name: sides
-- Each pattern's items as lists. An itemset is all consequent.
SELECT
    secret,
    list(item ORDER BY item) AS items,
    coalesce(list(item ORDER BY item) FILTER (in_antecedent), []) AS antecedent,
    list(item ORDER BY item) FILTER (NOT in_antecedent) AS consequent
FROM $members AS members
GROUP BY secret

-- name: total_need
-- The removals or additions that all patterns together still need, and how many patterns need any.
SELECT coalesce(sum(need), 0) AS need, count(*) FILTER (need > 0) AS secrets FROM $needs AS needs

-- name: append_edits
-- The edits so far, and those of one more round.
SELECT basket, item, present FROM $edits AS edits
UNION ALL
SELECT DISTINCT basket, item, $present AS present FROM $moves AS moves

-- name: lower_slacks
-- The bounds after some edits. Each lowers a pattern's count by `hit`, and its antecedent's by `shrink`.
WITH changes AS (
    SELECT secret, sum(hit) AS hits, sum(shrink) AS shrinks FROM $moves AS moves GROUP BY secret
)
SELECT bounds.* REPLACE (
    CAST(slack - coalesce(hits * on_count - shrinks * on_antecedent, 0) AS BIGINT) AS slack
)
FROM $bounds AS bounds
LEFT JOIN changes USING (secret)
