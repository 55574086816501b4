-- The workspace's views, over the one data set of an exported file.
CREATE VIEW main.lines AS
WITH named AS (
    SELECT basket, basket_text(id) AS text, count(*) OVER (PARTITION BY id) > 1 AS is_shared
    FROM main.baskets
)
SELECT name AS dataset, if(is_shared, text || ' (row ' || basket || ')', text) AS basket, label AS item
FROM main.basket_items
JOIN named USING (basket)
JOIN main.items USING (item)
CROSS JOIN main.datasets;

CREATE VIEW main.basket_counts AS SELECT name AS dataset, baskets, case_sensitive FROM main.datasets;

CREATE VIEW main.itemsets AS
SELECT name AS dataset, mined.*, min_support, min_count, items_text(mined.items) AS itemset
FROM main.mined_itemsets AS mined, main.datasets, main.thresholds;

CREATE VIEW main.rules AS
SELECT
    name AS dataset, mined.*, min_support, min_count, min_confidence,
    items_text(antecedent) AS antecedent_text,
    items_text(consequent) AS consequent_text,
    rule_text(antecedent, consequent) AS rule
FROM main.mined_rules AS mined, main.datasets, main.thresholds;
