-- Data sets, the latest version of each first.
SELECT * FROM store.datasets WHERE coalesce(name = $name, true) AND coalesce(id = $id, true)
ORDER BY version DESC
