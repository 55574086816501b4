-- name: swaps
-- One swap for each victim in a basket, however often it is named there, numbered from 0 in the
-- order in which the decoy baskets were balanced.
WITH swaps AS (SELECT DISTINCT basket, trim(spelling) AS spelling FROM $victims AS victims)
SELECT basket, decoy_basket, tie, spelling, row_number() OVER (PARTITION BY spelling ORDER BY tie) - 1 AS turn
FROM swaps
JOIN $decoy_baskets AS decoy_baskets USING (basket)
SEMI JOIN $standing AS standing USING (basket)

-- name: swap_counts
-- How often each victim is swapped.
SELECT spelling, count(*) AS swaps FROM $swaps AS swaps GROUP BY spelling ORDER BY spelling

-- name: placed
-- Which basket gets which dummy. A decoy stands for no item.
WITH named AS (
    SELECT basket, decoy_basket, tie, swaps.spelling, dummy, decoy
    FROM $swaps AS swaps
    ASOF JOIN $shares AS shares ON shares.spelling = swaps.spelling AND swaps.turn >= shares.first
)
SELECT basket, tie, dummy, spelling AS item FROM named
UNION ALL
SELECT decoy_basket, tie, decoy, NULL FROM named WHERE decoy_basket IS NOT NULL

-- name: table
-- The dummy table: what each dummy stands for, which is NULL for a decoy, and in how many baskets.
SELECT dummy, item, count(*) AS baskets FROM $placed AS placed GROUP BY dummy, item ORDER BY dummy

-- name: swapped_rows
-- The rows of a long table that each dummy line stands for.
SELECT dummy, cells
FROM $placed AS placed
JOIN $victims AS victims ON victims.basket = placed.basket AND trim(victims.spelling) = placed.item
JOIN $rows AS source USING (row)
ORDER BY dummy, cells

-- name: decoy_baskets
-- The number of baskets that hold a decoy. None of them was edited otherwise.
SELECT count(DISTINCT basket) AS baskets FROM $placed AS placed WHERE item IS NULL

-- name: left
-- The rows of the baskets that get a dummy, once the victims are deleted.
SELECT row, basket, if(deleted.row IS NULL, source.cells, deleted.cells) AS cells
FROM $rows AS source
SEMI JOIN $placed AS placed USING (basket)
LEFT JOIN $deleted AS deleted USING (row)
WHERE deleted.row IS NULL OR deleted.cells IS NOT NULL

-- name: neighbours
-- The items that are left in each basket, counted from 1 in the order in which they are written.
SELECT basket, row, spelling, row_number() OVER (PARTITION BY basket ORDER BY row, position) AS place
FROM $mentions AS mentions
WHERE role = 'item'

-- name: sort_key
-- How a label sorts in the given way: as a number, as text, or regardless of case.
[lpad(label, 40, '0'), label, lower(label)][way]

-- name: sorted_way
-- The way in which the baskets' items are sorted, judged by a sample, or 0 if they are not.
WITH sample AS (
    SELECT basket, place, trim(spelling) AS label FROM $neighbours AS neighbours ORDER BY ALL LIMIT 1000
),
steps AS (
    SELECT way, $sort_key < lag($sort_key) OVER (PARTITION BY way, basket ORDER BY place) AS falls
    FROM sample
    CROSS JOIN range(1, 4) AS ways(way)
),
sorted AS (
    SELECT way, count(*) FILTER (falls) AS out_of_order
    FROM steps
    GROUP BY way
    HAVING 10 * out_of_order <= count(falls)
)
SELECT coalesce(first(way ORDER BY out_of_order, way), 0) AS way FROM sorted

-- name: places
-- After how many of its basket's items each dummy stands: where it sorts if the baskets are sorted,
-- and else at a keyed place. The victim has no say.
WITH items AS (
    SELECT basket, $sort_key AS sort_key
    FROM (SELECT basket, trim(spelling) AS label, $way AS way FROM $neighbours AS neighbours) AS labels
),
dummies AS (
    SELECT basket, label AS dummy, $sort_key AS sort_key, md5($secret || tie || ' ' || label) AS draw
    FROM (SELECT basket, tie, dummy AS label, $way AS way FROM $placed AS placed) AS labels
),
compared AS (
    SELECT
        dummies.*,
        count(items.basket) AS length,
        count(*) FILTER (items.sort_key < dummies.sort_key) AS smaller
    FROM dummies
    LEFT JOIN items USING (basket)
    GROUP BY ALL
)
SELECT
    basket,
    dummy,
    if($way > 0, smaller, CAST('0x' || substr(draw, 1, 15) AS BIGINT) % (length + 1)) AS after,
    coalesce(sort_key, draw) AS sort_key
FROM compared

-- name: into_baskets
-- The overlay of a basket file's rows with their dummies.
WITH items AS (
    SELECT basket, place, '' AS sort_key, spelling FROM $neighbours AS neighbours
    UNION ALL
    SELECT basket, after, sort_key, dummy FROM $places AS places
)
SELECT basket AS row, basket AS anchor, list(spelling ORDER BY place, sort_key) AS cells
FROM items
GROUP BY basket

-- name: into_lines
-- The overlay that adds a row for each dummy, with the other values of the row next to it. Where
-- rows have no order, a keyed one of the basket's rows lends them.
WITH lenders AS (
    SELECT
        places.*,
        coalesce(
            first(neighbours.row ORDER BY if(
                $ordered, CAST(place <> greatest(after, 1) AS VARCHAR), md5(sort_key || cells::VARCHAR)
            )) FILTER (neighbours.row IS NOT NULL),
            min(source.row)
        ) AS lender
    FROM $places AS places
    JOIN $rows AS source USING (basket)
    LEFT JOIN $neighbours AS neighbours USING (row)
    GROUP BY places.basket, dummy, after, sort_key
),
anchored AS (SELECT *, lender - CAST(after = 0 AS INTEGER) AS anchor FROM lenders)
SELECT
    $first_row + row_number() OVER (ORDER BY anchor, lender, sort_key) AS row,
    anchor,
    list_transform(cells, lambda cell, position: if(position = $position, dummy, cell)) AS cells
FROM anchored
JOIN $rows AS source ON source.row = lender
