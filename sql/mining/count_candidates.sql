-- The candidates that are frequent.
SELECT
    candidates.parent,
    candidates.item,
    CAST(sum(bit_count(bitmaps.word & item_bitmaps.word)) AS BIGINT) AS count
FROM $bitmaps AS bitmaps
JOIN $candidates AS candidates ON candidates.parent = bitmaps.itemset
JOIN $item_bitmaps AS item_bitmaps
    ON item_bitmaps.item = candidates.item AND item_bitmaps.block = bitmaps.block
GROUP BY candidates.parent, candidates.item
HAVING sum(bit_count(bitmaps.word & item_bitmaps.word)) >= $min_count
