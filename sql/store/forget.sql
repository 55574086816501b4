-- Delete the rows of a workspace table that belong to one data set or release.
DELETE FROM $target WHERE $owner = $id
