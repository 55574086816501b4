-- An itemset's bitmap is its parent's and its last item's. Empty words are left out.
SELECT level.itemset, bitmaps.block, bitmaps.word & item_bitmaps.word AS word
FROM $bitmaps AS bitmaps
JOIN $level AS level ON level.parent = bitmaps.itemset
JOIN $item_bitmaps AS item_bitmaps
    ON item_bitmaps.item = level.item AND item_bitmaps.block = bitmaps.block
WHERE (bitmaps.word & item_bitmaps.word) <> 0
