-- Add one row to a table of the workspace.
INSERT INTO $target BY NAME SELECT $owner
