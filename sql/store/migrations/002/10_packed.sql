-- A data set with a separator keeps each source row as one text, and has none in `store.rows`.
ALTER TABLE store.datasets ADD COLUMN separator VARCHAR;
CREATE TABLE store.packed (dataset INTEGER, row BIGINT, cells VARCHAR);
