-- One row for each item of each basket, in every data set and release.
CREATE OR REPLACE VIEW main.lines AS
WITH labelled AS NOT MATERIALIZED (
    SELECT dataset, coalesce(baskets.id, CAST(facts.basket AS VARCHAR)) AS basket, label AS item
    FROM store.facts
    JOIN store.baskets USING (dataset, basket)
    JOIN store.items USING (dataset, item)
),
latest AS (
    SELECT id, name FROM store.datasets QUALIFY version = max(version) OVER (PARTITION BY name)
),
everything AS (
    SELECT latest.name, basket, item FROM labelled JOIN latest ON latest.id = labelled.dataset
    UNION ALL
    SELECT releases.name, basket, item
    FROM labelled
    JOIN store.releases USING (dataset)
    ANTI JOIN vault.edits AS removed
        ON removed.release = releases.id
        AND removed.basket = labelled.basket
        AND removed.item = labelled.item
    UNION ALL
    SELECT releases.name, basket, item
    FROM vault.edits
    JOIN store.releases ON releases.id = edits.release
    WHERE present
)
SELECT name AS dataset, basket_text(basket) AS basket, item FROM everything;

-- What a support is a share of. Flags and tables have baskets with no line; a server keeps its lines.
CREATE OR REPLACE VIEW main.basket_counts AS
WITH local AS (
    SELECT
        id, name, baskets,
        CAST(sheet -> 'case_sensitive' AS BOOLEAN) AS case_sensitive,
        version = max(version) OVER (PARTITION BY name) AS is_latest
    FROM store.datasets
    QUALIFY NOT remote
)
SELECT name AS dataset, baskets, case_sensitive FROM local WHERE is_latest
UNION ALL
SELECT releases.name, CAST(summary -> 'baskets' AS BIGINT), case_sensitive
FROM store.releases
JOIN local ON local.id = releases.dataset
JOIN vault.policies ON policies.release = releases.id;
