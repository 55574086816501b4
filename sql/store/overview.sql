-- Every data set and release.
SELECT name, 'data set' AS kind, NULL AS dataset, version, baskets, loaded_at AS made_at
FROM main.datasets
UNION ALL
SELECT name, 'release', dataset, version, baskets, created_at FROM main.releases
ORDER BY made_at, kind, name
