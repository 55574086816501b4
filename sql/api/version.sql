-- name: sample_baskets
-- The first baskets, to show how a source was understood.
SELECT list(item ORDER BY item) AS items
FROM $facts AS facts
WHERE basket <= $baskets
GROUP BY basket
ORDER BY basket
