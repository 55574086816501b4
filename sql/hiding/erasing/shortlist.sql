-- name: drawn (portable)
-- A share of all baskets by a keyed hash of their ids, and a larger share of each secret's holders.
WITH hashed AS (
    SELECT cells.basket, cells.cell, CAST('0x' || substr(md5($salt || cells.id), 1, 15) AS BIGINT) AS tie
    FROM $cells AS cells
    ANTI JOIN $frozen AS frozen ON frozen.basket = cells.basket
),
favoured AS (
    SELECT holders.basket, max(quotas.below) AS below
    FROM $holders AS holders
    JOIN $quotas AS quotas ON quotas.secret = holders.secret
    GROUP BY holders.basket
)
SELECT hashed.basket, hashed.cell, hashed.tie
FROM hashed
LEFT JOIN favoured ON favoured.basket = hashed.basket
WHERE hashed.tie < $below OR hashed.tie < favoured.below

-- name: numbered
-- The listed baskets with their places from 0, cell after cell.
SELECT basket, cell, row_number() OVER (ORDER BY cell, tie, basket) - 1 AS place
FROM $listed AS listed
WHERE $keeps_empty OR basket IN (SELECT basket FROM $lines AS lines)

-- name: baskets
-- Each place's basket, and its cell as a number.
SELECT basket, dense_rank() OVER (ORDER BY cell) - 1 AS cell FROM $numbered AS numbered ORDER BY place

-- name: own_lines
-- Each line as one number: its basket's place, then its item. Categories follow from the items.
SELECT (place << 31) + item AS line
FROM $lines AS lines
JOIN $numbered AS numbered USING (basket)
ANTI JOIN $categories AS categories USING (item)

-- name: cell_name
-- The cell of the basket in one place.
SELECT cell FROM $numbered AS numbered WHERE place = $place

-- name: among (portable)
-- A table's rows for the listed baskets.
SELECT * FROM $source AS source WHERE basket IN (SELECT basket FROM $listed AS listed)

-- name: slices
-- Each place's slice, with the slices numbered from 0.
SELECT place, value, dense_rank() OVER (ORDER BY value) - 1 AS code
FROM $members AS members
JOIN $numbered AS numbered USING (basket)

-- name: customers
-- Each place's customer, with the customers numbered from 0.
SELECT place, customer, dense_rank() OVER (ORDER BY customer) - 1 AS number
FROM $customers AS customers
JOIN $numbered AS numbered USING (basket)

-- name: each_customer
-- The customers who have a listed basket.
SELECT DISTINCT customer, number FROM $listed AS listed

-- name: holding (portable)
-- How many of each wanted customer's baskets, listed or not, hold each of some items.
SELECT wanted.number, facts.item, count(*) AS baskets
FROM $facts AS facts
JOIN $customers AS customers ON customers.basket = facts.basket
JOIN $wanted AS wanted ON wanted.customer = customers.customer
WHERE facts.item IN (SELECT item FROM $items AS items)
GROUP BY wanted.number, facts.item

-- name: others (portable)
-- Each wanted customer's number of items outside a pattern.
WITH within AS (
    SELECT basket, count(*) AS inside
    FROM $lines AS lines
    WHERE item IN (SELECT item FROM $inside AS inside_items)
    GROUP BY basket
)
SELECT wanted.number, sizes.size - coalesce(within.inside, 0) AS others
FROM $wanted AS wanted
JOIN $sizes AS sizes ON sizes.basket = wanted.customer
LEFT JOIN within ON within.basket = wanted.customer
