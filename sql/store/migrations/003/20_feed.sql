-- Each id of a pseudonymised column, as it is spelled, and what the release has in its place.
CREATE TABLE vault.pseudonyms (
    release INTEGER, stage INTEGER, column_name VARCHAR, id VARCHAR, pseudonym VARCHAR
);
-- Of the file as it was written. A table or a frame has none.
ALTER TABLE store.exports ADD COLUMN sha256 VARCHAR;
