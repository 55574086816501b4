-- name: item_counts (portable)
-- The frequent items.
SELECT item, count(*) AS count
FROM $lines AS lines
GROUP BY item
HAVING count(*) >= $min_count

-- name: singles
-- The first level. A frequent item's rank by rising support is also its itemset's number.
WITH ranked AS (
    SELECT CAST(row_number() OVER (ORDER BY count, item) AS INTEGER) AS rank, item, count
    FROM $counts AS counts
)
SELECT
    rank AS itemset, 0 AS parent, rank, item, 1 AS size, [item] AS items, count,
    CAST($baskets AS BIGINT) AS parent_count
FROM ranked

-- name: level_outlook
-- A level's size, its pairs of siblings, and the most siblings that one parent has.
WITH families AS (SELECT count(*) AS siblings FROM $level AS level GROUP BY parent)
SELECT
    coalesce(sum(siblings), 0) AS size,
    coalesce(sum(siblings * (siblings - 1) // 2), 0) AS joins,
    coalesce(max(siblings), 0) AS widest
FROM families

-- name: item_bitmaps (portable)
-- Which baskets hold an item, 63 baskets to a word: a shift by 63 would overflow.
SELECT
    item,
    basket // 63 AS block,
    bit_or(CAST(1 AS BIGINT) << CAST(basket % 63 AS INTEGER)) AS word
FROM $lines AS lines
WHERE item IN (SELECT item FROM $items AS items)
GROUP BY item, basket // 63

-- name: novel_pairs
-- Pairs that do more than restate the dimension. Without the others, no superset of them is mined.
WITH restated AS (
    SELECT least(a.rank, b.rank) AS parent, greatest(a.rank, b.rank) AS item
    FROM $implies AS implies
    JOIN $singles AS a ON a.item = implies.item
    JOIN $singles AS b ON b.item = implies.implied
)
SELECT * FROM $pairs AS pairs ANTI JOIN restated USING (parent, item)

-- name: next_level
-- The extensions that were counted frequent, as numbered itemsets.
SELECT
    CAST($first - 1 + row_number() OVER (ORDER BY counts.parent, counts.item) AS INTEGER) AS itemset,
    counts.parent,
    singles.rank,
    singles.item,
    parents.size + 1 AS size,
    list_append(parents.items, singles.item) AS items,
    counts.count,
    parents.count AS parent_count
FROM $counts AS counts
JOIN $parents AS parents ON parents.itemset = counts.parent
JOIN $singles AS singles ON singles.rank = counts.item

-- name: candidates
-- An itemset may be extended by a later sibling's item, if their two last items are frequent together.
SELECT elder.itemset AS parent, younger.rank AS item
FROM $level AS elder
JOIN $level AS younger ON younger.parent = elder.parent AND younger.rank > elder.rank
SEMI JOIN $pairs AS pairs ON pairs.parent = elder.rank AND pairs.item = younger.rank

-- name: trie
-- All frequent itemsets. Each is its parent and one more item.
SELECT itemset, parent, item, size, list_sort(items) AS items, count FROM $levels AS levels

-- name: single_subsets
-- Without its item, an itemset of one is the empty itemset.
SELECT itemset, item, parent AS subset FROM $itemsets AS itemsets WHERE size = 1

-- name: subsets
-- For the itemsets of one size, what remains without each item: the parent, or else one of the
-- parent's own subsets extended by the last item.
WITH level AS (SELECT itemset, parent, item FROM $itemsets AS itemsets WHERE size = $size),
-- Left to itself, DuckDB may first join the itemsets on their last item alone.
inherited AS MATERIALIZED (
    SELECT level.itemset, level.item AS last, below.item, below.subset
    FROM level
    JOIN $below AS below ON below.itemset = level.parent
)
SELECT itemset, item, parent AS subset FROM level
UNION ALL
SELECT inherited.itemset, inherited.item, extended.itemset
FROM inherited
JOIN $itemsets AS extended ON extended.parent = inherited.subset AND extended.item = inherited.last
WHERE extended.size = $size - 1

-- name: touched
-- The itemsets that hold an item which some basket lost or gained.
WITH changed AS (
    SELECT item
    FROM (SELECT basket, item FROM $before AS before UNION ALL SELECT basket, item FROM $after AS after) AS lines
    GROUP BY basket, item
    HAVING count(*) = 1
),
members AS (SELECT itemset, unnest(items) AS item FROM $itemsets AS itemsets)
SELECT itemset AS number, items
FROM $itemsets AS itemsets
WHERE itemset IN (SELECT itemset FROM members SEMI JOIN changed USING (item))

-- name: packed_lines
-- Lines with their baskets numbered from 0.
SELECT dense_rank() OVER (ORDER BY basket) - 1 AS basket, item FROM $lines AS lines

-- name: level
-- The itemsets of one size.
SELECT itemset, parent, item FROM $itemsets AS itemsets WHERE size = $size

-- name: recount
-- Itemsets with their new counts.
SELECT itemsets.* REPLACE (count + coalesce(change, 0) AS count)
FROM $itemsets AS itemsets
LEFT JOIN $changes AS changes USING (itemset)

-- name: reaching
-- The itemsets that are frequent enough.
SELECT * FROM $itemsets AS itemsets WHERE count >= $min_count
