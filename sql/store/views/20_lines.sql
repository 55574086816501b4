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
SELECT name AS dataset, replace(basket, chr(31), ', ') AS basket, item FROM everything;
