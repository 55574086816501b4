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
SELECT facts.basket, facts.item FROM $facts AS facts ANTI JOIN $followers AS followers ON followers.item = facts.item

-- name: rows_between
-- A run of rows.
SELECT row, cells FROM $rows AS source WHERE row > $after AND row <= $last

-- name: own_ids
-- The basket dimension. Row numbers are not spelled out as ids.
SELECT basket, CASE WHEN $spelled THEN id END AS id FROM $ids AS ids

-- name: known_labels
-- The labels of the data sets of that name, or of all.
SELECT DISTINCT label, role
FROM store.items
WHERE dataset IN (SELECT id FROM store.datasets WHERE coalesce(name = $name, true))
ORDER BY label
