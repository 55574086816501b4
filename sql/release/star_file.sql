-- name: views
-- The workspace's views, over the one data set of an exported file.
-- DuckDB 1.x must be able to run them, and it knows no function `if` in a stored view or macro.
CREATE VIEW main.lines AS
WITH named AS (
    SELECT basket, basket_text(id) AS text, count(*) OVER (PARTITION BY id) > 1 AS is_shared
    FROM main.baskets
)
SELECT
    name AS dataset,
    CASE WHEN is_shared THEN text || ' (row ' || basket || ')' ELSE text END AS basket,
    label AS item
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

-- name: baskets
-- The basket dimension: each key with the id that the released rows have.
SELECT basket, id FROM $ids AS ids ORDER BY basket

-- name: basket_items
-- Each item of each basket once, in an order that says nothing.
SELECT basket, item FROM $facts AS facts ORDER BY basket, item

-- name: datasets
-- The one data set of an exported file.
SELECT
    $name AS name,
    $layout AS layout,
    CAST($baskets AS BIGINT) AS baskets,
    CAST($items AS BIGINT) AS items,
    count(*) AS lines,
    $case_sensitive AS case_sensitive
FROM $facts AS facts

-- name: no_itemsets
-- The itemsets of a release that was not mined.
SELECT []::VARCHAR[] AS items, 0::BIGINT AS count, 0::DOUBLE AS support WHERE false

-- name: no_rules
-- The rules of a release that has no confidence to mine them at.
SELECT
    []::VARCHAR[] AS antecedent, []::VARCHAR[] AS consequent, 0::BIGINT AS count,
    0::DOUBLE AS support, 0::DOUBLE AS confidence, 0::DOUBLE AS lift, 0::DOUBLE AS leverage,
    0::DOUBLE AS conviction
WHERE false
