-- The latest mining of each data set or release with its thresholds, and each release's side effects.
CREATE OR REPLACE VIEW main.itemsets AS
SELECT itemsets.*, min_support, min_count, items_text(items) AS itemset
FROM store.itemsets
JOIN store.minings ON minings.dataset = itemsets.dataset AND kind = 'itemsets';

CREATE OR REPLACE VIEW main.rules AS
SELECT
    rules.*, min_support, min_count, min_confidence,
    items_text(antecedent) AS antecedent_text,
    items_text(consequent) AS consequent_text,
    rule_text(antecedent, consequent) AS rule
FROM store.rules
JOIN store.minings ON minings.dataset = rules.dataset AND kind = 'rules';

CREATE OR REPLACE VIEW main.side_effects AS
SELECT
    name AS release, fate, antecedent, consequent, count, confidence,
    if(len(antecedent) = 0, items_text(consequent), rule_text(antecedent, consequent)) AS pattern
FROM vault.side_effects
JOIN store.releases ON releases.id = side_effects.release;

CREATE OR REPLACE VIEW main.lost_rules AS
SELECT release, antecedent, consequent, count, confidence, pattern AS rule
FROM main.side_effects WHERE fate = 'lost' AND len(antecedent) > 0;

CREATE OR REPLACE VIEW main.ghost_rules AS
SELECT release, antecedent, consequent, count, confidence, pattern AS rule
FROM main.side_effects WHERE fate = 'ghost' AND len(antecedent) > 0;

CREATE OR REPLACE VIEW main.lost_itemsets AS
SELECT release, consequent AS items, count, pattern AS itemset
FROM main.side_effects WHERE fate = 'lost' AND len(antecedent) = 0;

CREATE OR REPLACE VIEW main.ghost_itemsets AS
SELECT release, consequent AS items, count, pattern AS itemset
FROM main.side_effects WHERE fate = 'ghost' AND len(antecedent) = 0;
