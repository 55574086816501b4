-- The latest version of each data set, and every release.
CREATE OR REPLACE VIEW main.datasets AS
SELECT name, version, sheet ->> 'layout' AS layout, baskets, items, lines, source, loaded_at
FROM store.datasets
QUALIFY version = max(version) OVER (PARTITION BY name);

CREATE OR REPLACE VIEW main.releases AS
SELECT
    releases.name,
    datasets.name AS dataset,
    datasets.version,
    releases.series,
    summary ->> 'method' AS method,
    summary ->> 'treatment' AS treatment,
    CAST(summary -> 'baskets' AS BIGINT) AS baskets,
    CAST(summary -> 'items_removed' AS BIGINT) AS items_removed,
    CAST(summary -> 'items_added' AS BIGINT) AS items_added,
    CAST(summary -> 'lost_rules' AS BIGINT) AS lost_rules,
    CAST(summary -> 'ghost_rules' AS BIGINT) AS ghost_rules,
    CAST(summary -> 'lost_itemsets' AS BIGINT) AS lost_itemsets,
    CAST(summary -> 'ghost_itemsets' AS BIGINT) AS ghost_itemsets,
    releases.id IN (SELECT release FROM store.exports) AS exported,
    releases.created_at
FROM store.releases
JOIN store.datasets ON datasets.id = releases.dataset
JOIN vault.policies ON policies.release = releases.id;
