-- The frequent pairs, from every two items' bitmaps. A block's number gives its bits their weight.
WITH counted AS (
    SELECT
        a.item AS parent,
        b.item,
        sum(CAST(bit_count(a.word & b.word) AS BIGINT) << CAST(a.block % 64 AS INTEGER)) AS total
    FROM $bitmaps AS a
    JOIN $bitmaps AS b ON b.block = a.block AND b.item > a.item
    GROUP BY a.item, b.item
)
SELECT parent, item, CAST(total AS BIGINT) AS count FROM counted WHERE total >= $min_count
