-- The latest mining of each data set or release, with its thresholds.
CREATE OR REPLACE VIEW main.itemsets AS
SELECT itemsets.*, min_support, min_count
FROM store.itemsets
JOIN store.minings ON minings.dataset = itemsets.dataset AND kind = 'itemsets';

CREATE OR REPLACE VIEW main.rules AS
SELECT rules.*, min_support, min_count, min_confidence
FROM store.rules
JOIN store.minings ON minings.dataset = rules.dataset AND kind = 'rules';
