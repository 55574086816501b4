-- name: of_dimension
-- Each item with each of its categories.
WITH meanings AS (
    SELECT spelling, item, role FROM $spellings AS spellings JOIN $items AS items USING (item)
)
SELECT DISTINCT own.item AS own, category.item AS level
FROM meanings AS own
JOIN meanings AS category USING (spelling)
WHERE own.role = 'item' AND category.role = 'category'

-- name: values (portable)
-- How often each spelling of an item has each value of a column.
SELECT cells[$item] AS own, $name || '=' || trim(cells[$position]) AS level, count(*) AS lines
FROM $rows AS source
GROUP BY 1, 2

-- name: of_column
-- Each item with its value, if the column is a level: most lines are of items that have just one.
WITH keyed AS (
    SELECT own.item AS own, level.item AS level, sum(lines) AS lines
    FROM $found AS found
    JOIN $spellings AS own ON own.spelling = found.own
    JOIN $items AS items ON items.item = own.item AND role = 'item'
    JOIN $spellings AS level ON level.spelling = found.level
    GROUP BY ALL
),
fixed AS (FROM keyed QUALIFY count(*) OVER (PARTITION BY own) = 1)
SELECT own, level
FROM fixed
WHERE (SELECT sum(lines) FROM fixed) >= $share * (SELECT sum(lines) FROM keyed)

-- name: nearly_implied
-- Pairs where at least `share` of an item's or a category's lines are in another category.
WITH members AS (FROM $members AS members UNION SELECT own, own FROM $members AS members),
shared AS (
    SELECT one.level AS narrow, other.level AS wide, sum(lines) AS lines
    FROM members AS one
    JOIN members AS other USING (own)
    JOIN $sold AS sold (own, lines) USING (own)
    GROUP BY ALL
)
SELECT narrow, wide
FROM shared
QUALIFY narrow <> wide AND lines >= $share * max(lines) OVER (PARTITION BY narrow)

-- name: holding_pairs
-- The itemsets that hold both items of some pair.
WITH members AS (SELECT itemset, unnest(items) AS item FROM $itemsets AS itemsets WHERE size > 1)
SELECT DISTINCT one.itemset
FROM members AS one
JOIN $pairs AS pairs ON pairs.narrow = one.item
SEMI JOIN members AS other ON other.itemset = one.itemset AND other.item = pairs.wide
