-- The workspace's format version.
SELECT max(version) AS version FROM store.format
