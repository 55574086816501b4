-- The edits that turn one set of lines into another.
SELECT basket, item, false AS present
FROM $before AS before ANTI JOIN $after AS after USING (basket, item)
UNION ALL
SELECT basket, item, true
FROM $after AS after ANTI JOIN $before AS before USING (basket, item)
