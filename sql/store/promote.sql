-- Content that comes back is the latest version again.
UPDATE store.datasets SET version = $version, source = $source WHERE id = $id
