-- Lines after their edits.
SELECT basket, item FROM $lines AS lines ANTI JOIN $edits AS edits USING (basket, item)
UNION ALL
SELECT basket, item FROM $edits AS edits WHERE present
