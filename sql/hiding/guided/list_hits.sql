-- The index of the named and the watched itemsets.
SELECT CAST(number AS BIGINT) AS number, block, word, moves, first_move
FROM $index AS index
WHERE number < $named OR number <= (SELECT max(number) FROM $watched AS watched WHERE is_watched)
ORDER BY number, block, first_move
