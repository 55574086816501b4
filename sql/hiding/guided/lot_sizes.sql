-- The baskets in each lot, and the items that each of them can lose before it is empty.
SELECT count(*) AS size, CAST(min(length) AS BIGINT) AS length
FROM $lots AS lots
GROUP BY lot
ORDER BY lot
