-- The labels of the data sets of that name, or of all.
SELECT DISTINCT label, role
FROM store.items
WHERE dataset IN (SELECT id FROM store.datasets WHERE coalesce(name = $name, true))
ORDER BY label
