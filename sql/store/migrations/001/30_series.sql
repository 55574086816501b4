-- What a later release needs of an edit: the basket's key in its data set, as ids may repeat, and
-- whether hiding chose it. Generalising and perturbing values change lines too.
ALTER TABLE vault.edits ADD COLUMN basket_key BIGINT;
ALTER TABLE vault.edits ADD COLUMN chosen BOOLEAN;
