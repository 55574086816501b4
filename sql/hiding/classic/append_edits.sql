-- The edits so far, and those of one more round.
SELECT basket, item, present FROM $edits AS edits
UNION ALL
SELECT DISTINCT basket, item, $present AS present FROM $moves AS moves
