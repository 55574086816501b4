-- Each label of the baskets, as a row of one cell.
SELECT [label] AS cells FROM (SELECT DISTINCT unnest(cells) AS label FROM $source AS source)
