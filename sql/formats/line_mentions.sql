-- The mentions of a long table that mines no other column than its item's.
SELECT row, basket, $position AS position, cells[$position] AS spelling, 'item' AS role
FROM $located AS located
WHERE trim(cells[$position]) NOT IN ('', $missing, $blocked)
