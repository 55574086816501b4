-- name: no_cell (portable)
-- The baskets before any column is added to their cells.
SELECT basket, id, '' AS cell FROM $ids AS ids

-- name: with_column (portable)
-- The cells with one more column's value.
SELECT cells.basket, cells.id, cells.cell || $name || kept.value AS cell
FROM $cells AS cells
JOIN $values AS kept ON kept.basket = cells.basket
WHERE kept.position = $position

-- name: by_id (portable)
-- The cells under the basket keys of other rows.
SELECT ids.basket, cells.cell FROM $cells AS cells JOIN $ids AS ids ON ids.id = cells.id

-- name: counts (portable)
-- How often each real item is named in each cell.
SELECT cells.cell, spellings.item, count(*) AS lines
FROM $mentions AS mentions
JOIN $spellings AS spellings ON spellings.spelling = mentions.spelling
JOIN $cells AS cells ON cells.basket = mentions.basket
WHERE spellings.item NOT IN (SELECT item FROM $followers AS followers)
GROUP BY cells.cell, spellings.item

-- name: changed (portable)
-- Some items whose count in a cell differs.
WITH sides AS (
    SELECT cell, item, lines AS was, 0 AS now FROM $before AS before
    UNION ALL
    SELECT cell, item, 0 AS was, lines AS now FROM $after AS after
)
SELECT cell, item, CAST(sum(was) AS BIGINT) AS was, CAST(sum(now) AS BIGINT) AS now
FROM sides
GROUP BY cell, item
HAVING sum(sides.was) <> sum(sides.now)
ORDER BY cell, item
LIMIT $most
