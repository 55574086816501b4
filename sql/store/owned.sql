-- The rows of a workspace table that belong to one data set or release.
SELECT * EXCLUDE ($owner) FROM $target AS owned WHERE $owner = $id
