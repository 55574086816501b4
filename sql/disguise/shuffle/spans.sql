-- Each basket's place among the baskets, and the rows that it spans.
SELECT basket, min(row) AS first, count(*) AS length, row_number() OVER (ORDER BY min(row)) AS origin
FROM $lines AS lines
GROUP BY basket
