-- Make room for a table that --force replaces.
DROP TABLE IF EXISTS $table
