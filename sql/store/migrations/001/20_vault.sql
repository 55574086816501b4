-- The owner's secrets. A table with `release` and `stage` columns belongs to a section of the key.
CREATE SCHEMA vault;
CREATE TABLE vault.secret (secret BLOB NOT NULL);
CREATE TABLE vault.policies (release INTEGER, policy JSON, summary JSON);
-- The lines that a release adds (`present`) or lacks, by basket id and label.
-- Later releases need the basket's key, as ids may repeat, and whether hiding chose the edit:
-- generalising and perturbing values change lines too.
CREATE TABLE vault.edits (
    release INTEGER, basket VARCHAR, item VARCHAR, present BOOLEAN, basket_key BIGINT, chosen BOOLEAN
);
CREATE TABLE vault.overlays (release INTEGER, row BIGINT, anchor BIGINT, cells VARCHAR[]);
CREATE TABLE vault.side_effects (
    release INTEGER, fate VARCHAR, antecedent VARCHAR[], consequent VARCHAR[],
    count BIGINT, confidence DOUBLE
);
CREATE TABLE vault.sections (
    release INTEGER, stage INTEGER, kind VARCHAR, settings JSON, tables VARCHAR[]
);
CREATE TABLE vault.originals (
    release INTEGER, stage INTEGER, row BIGINT, removed BOOLEAN, cells VARCHAR[]
);
CREATE TABLE vault.additions (release INTEGER, stage INTEGER, row BIGINT, cells VARCHAR[]);
