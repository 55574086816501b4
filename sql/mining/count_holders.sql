-- The count of each listed itemset that any basket holds.
SELECT number, CAST(sum(bit_count(word)) AS BIGINT) AS count
FROM $holders AS holders
GROUP BY number
