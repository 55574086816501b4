-- name: kept_values (portable)
-- Each basket's value in each of some columns, or '' if it has none.
SELECT
    positions.position,
    located.basket,
    coalesce(min(nullif(nullif(trim(located.cells[positions.position]), ''), $missing)), '') AS value
FROM $located AS located
CROSS JOIN $positions AS positions
GROUP BY positions.position, located.basket

-- name: spread (portable)
-- The baskets that have a value, and how many values there are.
SELECT count(*) AS baskets, count(DISTINCT value) AS kinds FROM $values AS kept WHERE value <> ''

-- name: one_column (portable)
-- The baskets' values in one column.
SELECT basket, value FROM $values AS kept WHERE position = $position

-- name: hours (portable)
-- Times of day, cut to their hour.
SELECT basket, regexp_replace(value, ':[0-9:.]*', '') AS value FROM $values AS kept

-- name: days (portable)
-- The values without a time of day that follows a date.
SELECT basket, regexp_replace(value, '[ T,]+[0-9]{1,2}:[0-9]{2}.*', '') AS value FROM $values AS kept

-- name: texts (portable)
-- Distinct values from all over a column.
SELECT value AS text, count(*) AS total
FROM $values AS kept
WHERE value <> ''
GROUP BY value
ORDER BY md5(value)
LIMIT $most

-- name: periods
-- The day, week or month of each date. What is no date stands for itself.
SELECT text, coalesce(strftime(CAST($date AS TIMESTAMP), $form), text) AS period FROM $texts AS texts

-- name: in_periods (portable)
-- Each basket's period.
SELECT days.basket, periods.period AS value
FROM $days AS days
JOIN $periods AS periods ON periods.text = days.value

-- name: customers (portable)
-- Each basket's customer, who goes by the key of their first basket.
WITH firsts AS (
    SELECT value, min(basket) AS customer FROM $values AS kept WHERE value <> '' GROUP BY value
)
SELECT kept.basket, firsts.customer
FROM $values AS kept
JOIN firsts ON firsts.value = kept.value

-- name: merged (portable)
-- The lines with each customer's baskets as one.
SELECT DISTINCT customers.customer AS basket, lines.item
FROM $lines AS lines
JOIN $customers AS customers ON customers.basket = lines.basket

-- name: count_merged (portable)
-- How many customers hold an item.
SELECT count(DISTINCT basket) AS customers FROM $lines AS lines

-- name: count_affected (portable)
-- How many customers have an edited basket.
SELECT count(DISTINCT value) AS customers
FROM $values AS kept
WHERE value <> '' AND basket IN (SELECT basket FROM $edits AS edits)
