-- Give a release another name.
UPDATE store.releases SET name = $name WHERE id = $id
