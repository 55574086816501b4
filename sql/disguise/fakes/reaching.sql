-- How many real baskets have at least one item, at least two, and so on.
WITH lengths AS (SELECT count(*) AS length FROM $facts AS facts GROUP BY basket),
tally AS (SELECT length, count(*) AS baskets FROM lengths GROUP BY length),
reached AS (SELECT unnest(range(length)) AS layer, baskets FROM tally)
SELECT CAST(sum(baskets) AS BIGINT) AS baskets FROM reached GROUP BY layer ORDER BY layer
