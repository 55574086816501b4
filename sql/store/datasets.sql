-- name: dataset_records
-- Data sets, the latest version of each first.
SELECT * FROM store.datasets WHERE coalesce(name = $name, true) AND coalesce(id = $id, true)
ORDER BY version DESC

-- name: promote
-- Content that comes back is the latest version again.
UPDATE store.datasets SET version = $version, source = $source WHERE id = $id

-- name: next_id
-- Data sets and releases draw their ids from one sequence.
SELECT nextval('store.ids') AS id

-- name: item_lines (portable)
-- The facts without those of categories and attributes.
SELECT basket, item FROM $facts AS facts WHERE NOT list_contains($followers, item)

-- name: own_ids
-- The basket dimension. Row numbers are not spelled out as ids.
SELECT basket, CASE WHEN $spelled THEN id END AS id FROM $ids AS ids

-- name: known_labels
-- The labels of the data sets of that name, or of all.
SELECT DISTINCT label, role
FROM store.items
WHERE dataset IN (SELECT id FROM store.datasets WHERE coalesce(name = $name, true))
ORDER BY label
