-- What undoes the treatments and encodings.
-- A decoy has no item.
CREATE TABLE vault.dummies (release INTEGER, stage INTEGER, dummy VARCHAR, item VARCHAR, baskets BIGINT);
CREATE TABLE vault.swapped_rows (release INTEGER, stage INTEGER, dummy VARCHAR, cells VARCHAR[]);
CREATE TABLE vault.basket_ids (
    release INTEGER, stage INTEGER, row BIGINT, source BIGINT, basket BIGINT, ids VARCHAR[]
);
CREATE TABLE vault.cipher (
    release INTEGER, stage INTEGER, code INTEGER, item INTEGER, label VARCHAR, spelling VARCHAR,
    support BIGINT
);
CREATE TABLE vault.cipher_spellings (release INTEGER, stage INTEGER, spelling VARCHAR, code INTEGER);
CREATE TABLE vault.noise (
    release INTEGER, stage INTEGER, code INTEGER, noise BIGINT, start BIGINT, stride BIGINT,
    width BIGINT
);
-- A log for the owner. The key holds only `noise`, from which these follow.
CREATE TABLE vault.fake_baskets (release INTEGER, stage INTEGER, fake BIGINT, codes VARCHAR[]);
