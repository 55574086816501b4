-- name: density
-- How many items are frequent, and how many lines they have.
SELECT count(*) AS items, sum(count) AS lines FROM $singles AS singles

-- name: ranked_lines (portable)
-- The lines of frequent items. From here on an item goes by its rank.
SELECT lines.basket, singles.rank AS item
FROM $lines AS lines
JOIN $singles AS singles ON singles.item = lines.item

-- name: masks (portable)
-- The commonest items of each basket as one word: those ranked above `cut`, which are at most 62.
SELECT basket, bit_or(CAST(1 AS BIGINT) << CAST(item - $cut AS INTEGER)) AS mask
FROM $lines AS lines
WHERE item > $cut
GROUP BY basket

-- name: longest_basket (portable)
-- A length that `min_count` baskets reach, in frequent items.
WITH longest AS (
    SELECT count(*) AS length FROM $lines AS lines GROUP BY basket ORDER BY length DESC LIMIT $min_count
)
SELECT min(length) AS length FROM longest

-- name: ranks
-- The ranks of all frequent items.
SELECT rank AS item FROM $singles AS singles

-- name: unweighted_bitmaps (portable)
-- Bitmaps of single baskets, in the blocks of weight 1 that `weighted_bitmaps` leaves free.
SELECT item, block * 128 AS block, word FROM $bitmaps AS bitmaps

-- name: merged_baskets (portable)
-- The distinct baskets, where masks hold all their frequent items.
SELECT 0 AS anchor, mask, count(*) AS times FROM $masks AS masks GROUP BY mask

-- name: all_partners
-- Every frequent item with its bit of a mask, under no anchor.
SELECT 0 AS anchor, rank AS item, CAST(1 AS BIGINT) << rank AS mark FROM $singles AS singles

-- name: weighted_bitmaps (portable)
-- Item bitmaps over merged baskets. One that occurs n times stands once for each set bit of n, in a
-- block whose number modulo 64 is that bit.
WITH placed AS (
    SELECT
        anchor,
        mask,
        bits.bit,
        row_number() OVER (PARTITION BY bits.bit ORDER BY anchor, mask) - 1 AS place
    FROM $merged AS merged
    JOIN $bits AS bits ON ((times >> bits.bit) & 1) = 1
)
SELECT
    partners.item,
    (place // 63) * 128 + 64 + placed.bit AS block,
    bit_or(CAST(1 AS BIGINT) << CAST(place % 63 AS INTEGER)) AS word
FROM placed
JOIN $partners AS partners ON partners.anchor = placed.anchor
WHERE (mask & mark) = mark
GROUP BY 1, 2

-- name: dense_pairs (portable)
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

-- name: bands
-- The last rank of each of so many bands of items, which have about as many lines each.
WITH banded AS (
    SELECT rank, (sum(count) OVER (ORDER BY rank) - 1) * $bands // $lines AS band
    FROM $singles AS singles
)
SELECT max(rank) AS last FROM banded GROUP BY band ORDER BY band

-- name: sparse_pairs (portable)
-- The frequent pairs whose commoner item ranks in a band, from every two lines of a basket. A pair
-- is counted as one number, led by that item so that the busy counters lie together.
WITH counted AS (
    SELECT CAST(b.item - $first AS $number) * $last + a.item AS pair, count(*) AS count
    FROM $lines AS a
    JOIN $lines AS b ON b.basket = a.basket AND b.item > a.item
    WHERE b.item BETWEEN $first AND $last AND a.item < $last
    GROUP BY 1
    HAVING count(*) >= $min_count
)
SELECT CAST(pair % $last AS INTEGER) AS parent, CAST($first + pair // $last AS INTEGER) AS item, count
FROM counted

-- name: parents
-- The itemsets of a level that have candidates, and so need bitmaps. A pair whose second item ranks
-- above `cut` grows from its first item as an anchor, whose bitmap goes by the negative rank.
SELECT itemset, if(rank > $cut, -parent, parent) AS parent, rank AS item
FROM $level AS level
WHERE itemset IN (SELECT parent FROM $candidates AS candidates)

-- name: partners
-- For each anchor, the items that extend it and their bits of a mask. The anchor's own item is
-- negative, as in `parents`, and asks for no bit.
WITH anchored AS (SELECT itemset, parent, item FROM $parents AS parents WHERE parent < 0),
partners AS (
    SELECT parent, item FROM anchored
    UNION
    SELECT anchored.parent, candidates.item
    FROM anchored
    JOIN $candidates AS candidates ON candidates.parent = anchored.itemset
)
SELECT -parent AS anchor, item, CAST(1 AS BIGINT) << (item - $cut) AS mark FROM partners
UNION
SELECT -parent, parent, 0 FROM anchored

-- name: projected_baskets (portable)
-- Each anchor's baskets, cut down to its partners. So few kinds are left that they merge well.
WITH anchors AS (SELECT anchor, bit_or(mark) AS wanted FROM $partners AS partners GROUP BY anchor),
projected AS (
    SELECT anchors.anchor, masks.mask & anchors.wanted AS mask
    FROM $lines AS lines
    JOIN anchors ON anchors.anchor = lines.item
    JOIN $masks AS masks ON masks.basket = lines.basket
)
SELECT anchor, mask, count(*) AS times
FROM projected
WHERE (mask & (mask - 1)) <> 0
GROUP BY anchor, mask

-- name: needed_items
-- The items of the candidate triples that have no anchor. Nothing that extends them holds another.
WITH plain AS (SELECT itemset, parent, item FROM $parents AS parents WHERE parent > 0)
SELECT parent AS item FROM plain
UNION
SELECT item FROM plain
UNION
SELECT item FROM $candidates AS candidates WHERE parent IN (SELECT itemset FROM plain)

-- name: ranks_as_itemsets (portable)
-- The bitmaps of the first level.
SELECT item AS itemset, block, word FROM $bitmaps AS bitmaps

-- name: extend (portable)
-- An itemset's bitmap is its parent's and its last item's. Empty words are left out.
SELECT level.itemset, bitmaps.block, bitmaps.word & item_bitmaps.word AS word
FROM $bitmaps AS bitmaps
JOIN $level AS level ON level.parent = bitmaps.itemset
JOIN $item_bitmaps AS item_bitmaps
    ON item_bitmaps.item = level.item AND item_bitmaps.block = bitmaps.block
WHERE (bitmaps.word & item_bitmaps.word) <> 0

-- name: count_candidates (portable)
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
