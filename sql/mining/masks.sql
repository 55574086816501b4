-- The commonest items of each basket as one word: those ranked above `cut`, which are at most 62.
SELECT basket, bit_or(CAST(1 AS BIGINT) << CAST(item - $cut AS INTEGER)) AS mask
FROM $lines AS lines
WHERE item > $cut
GROUP BY basket
