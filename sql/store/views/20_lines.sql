-- One row for each item of each basket, in every data set and release. Rows of flags or of a table
-- may share an id and are still separate baskets. A server keeps its lines, and its releases' too.
CREATE OR REPLACE VIEW main.lines AS
WITH named AS NOT MATERIALIZED (
    SELECT
        dataset,
        basket,
        basket_text(coalesce(id, CAST(basket AS VARCHAR))) AS text,
        if(count(*) OVER (PARTITION BY dataset, text) > 1, text || ' (row ' || basket || ')', text) AS name
    FROM store.baskets
),
labelled AS NOT MATERIALIZED (
    SELECT dataset, basket AS basket_key, named.name AS basket, label AS item
    FROM store.facts
    JOIN named USING (dataset, basket)
    JOIN store.items USING (dataset, item)
),
latest AS (
    SELECT id, name FROM store.datasets QUALIFY version = max(version) OVER (PARTITION BY name)
)
SELECT latest.name AS dataset, basket, item FROM labelled JOIN latest ON latest.id = labelled.dataset
UNION ALL
SELECT releases.name, basket, item
FROM labelled
JOIN store.releases USING (dataset)
ANTI JOIN vault.edits AS removed
    ON removed.release = releases.id
    AND removed.basket_key = labelled.basket_key
    AND removed.item = labelled.item
UNION ALL
SELECT releases.name, coalesce(named.name, basket_text(edits.basket)), item
FROM vault.edits
JOIN store.releases ON releases.id = edits.release
JOIN store.datasets ON datasets.id = releases.dataset AND NOT datasets.remote
LEFT JOIN named ON named.dataset = releases.dataset AND named.basket = edits.basket_key
WHERE present;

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
