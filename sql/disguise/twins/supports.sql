-- Each item's support, and its logarithm as a whole number, which adds up the same in any order.
SELECT item, count(*) AS support, CAST(floor(16 * ln(count(*))) AS BIGINT) AS weight
FROM $facts AS facts
GROUP BY item
