-- A version that begins with the rows of an earlier one stores only those after them.
ALTER TABLE store.datasets ADD COLUMN extends INTEGER;

-- A mining's itemsets are numbered, and a rule is three of those numbers. `mined_for` is the kind
-- of mining that stored them, and `made_by` the release whose side effects were counted on them.
-- `store.itemsets` and `store.rules` hold what formats 1 and 2 mined.
ALTER TABLE store.minings ADD COLUMN mined_for VARCHAR;
ALTER TABLE store.minings ADD COLUMN baskets BIGINT;
ALTER TABLE store.minings ADD COLUMN made_by INTEGER;
CREATE TABLE store.numbered_itemsets (
    dataset VARCHAR, mined_for VARCHAR, itemset INTEGER, items VARCHAR[], count BIGINT
);
CREATE TABLE store.numbered_rules (
    dataset VARCHAR, itemset INTEGER, antecedent INTEGER, consequent INTEGER
);
