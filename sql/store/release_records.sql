-- Releases, the oldest first.
SELECT releases.*, policy, summary
FROM store.releases
JOIN vault.policies ON policies.release = releases.id
WHERE coalesce(name = $name, true)
ORDER BY id
