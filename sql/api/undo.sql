-- name: differences
-- The rows that only one of two tables has.
(FROM $then AS earlier EXCEPT ALL FROM $now AS later)
UNION ALL
(FROM $now AS later EXCEPT ALL FROM $then AS earlier)
