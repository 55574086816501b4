-- The catalogue, and each data set's source rows and star schema.
CREATE SCHEMA store;
CREATE TABLE store.format (version INTEGER NOT NULL);
CREATE SEQUENCE store.ids;
CREATE TABLE store.datasets (
    id INTEGER, name VARCHAR, version INTEGER, source VARCHAR, remote BOOLEAN,
    digest VARCHAR, fingerprint VARCHAR, options JSON,
    sheet JSON, prepared_sheet JSON, dimension JSON, implies JSON,
    baskets BIGINT, items BIGINT, lines BIGINT, loaded_at TIMESTAMP
);
CREATE TABLE store.rows (dataset INTEGER, row BIGINT, cells VARCHAR[]);
CREATE TABLE store.prepared (dataset INTEGER, row BIGINT, cells VARCHAR[]);
CREATE TABLE store.items (dataset INTEGER, item INTEGER, label VARCHAR, role VARCHAR);
CREATE TABLE store.spellings (dataset INTEGER, spelling VARCHAR, item INTEGER);
-- A basket with no id of its own goes by its key, which is its row's number.
CREATE TABLE store.baskets (dataset INTEGER, basket BIGINT, id VARCHAR);
CREATE TABLE store.facts (dataset INTEGER, basket BIGINT, item INTEGER);
CREATE TABLE store.releases (
    id INTEGER, name VARCHAR, dataset INTEGER, series VARCHAR, created_at TIMESTAMP,
    source_sheet JSON, edited_sheet JSON, released_sheet JSON,
    source_digest VARCHAR, released_digest VARCHAR, ordered BOOLEAN
);
CREATE TABLE store.exports (release INTEGER, destination VARCHAR, exported_at TIMESTAMP, key VARCHAR);
-- The latest mining of each data set or release, by its name.
CREATE TABLE store.minings (
    dataset VARCHAR, kind VARCHAR, min_support DOUBLE, min_count BIGINT, min_confidence DOUBLE
);
CREATE TABLE store.itemsets (dataset VARCHAR, items VARCHAR[], count BIGINT, support DOUBLE);
CREATE TABLE store.rules (
    dataset VARCHAR, antecedent VARCHAR[], consequent VARCHAR[], count BIGINT, support DOUBLE,
    confidence DOUBLE, lift DOUBLE, leverage DOUBLE, conviction DOUBLE
);
