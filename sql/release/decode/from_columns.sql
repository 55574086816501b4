-- The itemsets of a table that has `items` and `count`.
SELECT
    CAST(items AS VARCHAR[]) AS codes,
    CAST(count AS VARCHAR) AS count,
    CAST({items: items, count: count} AS VARCHAR) AS text
FROM $source AS source
