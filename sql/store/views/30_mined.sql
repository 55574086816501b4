-- The latest mining of each data set or release with its thresholds, and each release's side effects.
CREATE OR REPLACE VIEW main.itemsets AS
WITH listed AS (
    SELECT dataset, items, count, count / baskets AS support
    FROM store.numbered_itemsets
    JOIN store.minings USING (dataset, mined_for)
    WHERE kind = 'itemsets'
    UNION ALL
    SELECT * FROM store.itemsets
)
SELECT listed.*, min_support, min_count, items_text(items) AS itemset
FROM listed
JOIN store.minings ON minings.dataset = listed.dataset AND kind = 'itemsets';

CREATE OR REPLACE VIEW main.rules AS
WITH sides AS NOT MATERIALIZED (SELECT * FROM store.numbered_itemsets WHERE mined_for = 'rules'),
counted AS (
    SELECT
        rules.dataset, if_side.items AS antecedent, then_side.items AS consequent, whole.count,
        if_side.count AS antecedent_count, then_side.count AS consequent_count, baskets
    FROM store.numbered_rules AS rules
    JOIN sides AS whole ON whole.dataset = rules.dataset AND whole.itemset = rules.itemset
    JOIN sides AS if_side ON if_side.dataset = rules.dataset AND if_side.itemset = rules.antecedent
    JOIN sides AS then_side ON then_side.dataset = rules.dataset AND then_side.itemset = rules.consequent
    JOIN store.minings ON minings.dataset = rules.dataset AND kind = 'rules'
),
listed AS (
    SELECT dataset, antecedent, consequent, $measures FROM counted
    UNION ALL
    SELECT * FROM store.rules
)
SELECT
    listed.*, min_support, min_count, min_confidence,
    items_text(antecedent) AS antecedent_text,
    items_text(consequent) AS consequent_text,
    rule_text(antecedent, consequent) AS rule
FROM listed
JOIN store.minings ON minings.dataset = listed.dataset AND kind = 'rules';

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
