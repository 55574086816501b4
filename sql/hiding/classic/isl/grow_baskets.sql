-- The pool's baskets after some additions.
SELECT basket, tie, contents || coalesce(added, []) AS contents
FROM $baskets AS baskets
LEFT JOIN (SELECT DISTINCT basket, added FROM $moves AS moves) AS additions USING (basket)
