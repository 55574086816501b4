-- The candidates that are frequent. A block's number gives its bits their weight.
WITH counted AS (
    SELECT
        candidates.parent,
        candidates.item,
        sum(
            CAST(bit_count(bitmaps.word & item_bitmaps.word) AS BIGINT)
            << CAST(bitmaps.block % 64 AS INTEGER)
        ) AS total
    FROM $bitmaps AS bitmaps
    JOIN $candidates AS candidates ON candidates.parent = bitmaps.itemset
    JOIN $item_bitmaps AS item_bitmaps
        ON item_bitmaps.item = candidates.item AND item_bitmaps.block = bitmaps.block
    GROUP BY candidates.parent, candidates.item
)
SELECT parent, item, CAST(total AS BIGINT) AS count FROM counted WHERE total >= $min_count
