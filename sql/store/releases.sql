-- name: release_records
-- Releases, the oldest first.
SELECT releases.*, policy, summary
FROM store.releases
JOIN vault.policies ON policies.release = releases.id
WHERE coalesce(name = $name, true)
ORDER BY id

-- name: overview
-- Every data set and release.
SELECT name, 'data set' AS kind, NULL AS dataset, version, baskets, loaded_at AS made_at
FROM main.datasets
UNION ALL
SELECT name, 'release', dataset, version, baskets, created_at FROM main.releases
ORDER BY made_at, kind, name

-- name: stage_rows
-- One section's rows of a vault table.
SELECT * EXCLUDE (stage) FROM $source AS source WHERE stage = $stage

-- name: forget_last_export
-- Take back the note of an export that then failed.
DELETE FROM store.exports WHERE rowid = (SELECT max(rowid) FROM store.exports WHERE release = $release)

-- name: rename_release
-- Give a release another name.
UPDATE store.releases SET name = $name WHERE id = $id
