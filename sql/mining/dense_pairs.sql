-- The frequent pairs, from every two items' bitmaps.
SELECT a.item AS parent, b.item, CAST(sum(bit_count(a.word & b.word)) AS BIGINT) AS count
FROM $bitmaps AS a
JOIN $bitmaps AS b ON b.block = a.block AND b.item > a.item
GROUP BY a.item, b.item
HAVING sum(bit_count(a.word & b.word)) >= $min_count
