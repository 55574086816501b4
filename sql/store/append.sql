-- Add rows to a table of the workspace, each with the values that say whose it is.
INSERT INTO $target BY NAME SELECT $owner, * FROM $source AS source
