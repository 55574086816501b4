-- name: sample (portable)
-- The rows of some baskets from all over the data. Baskets of several lines say most, and go first.
WITH sampled AS (
    SELECT basket
    FROM $located AS located
    GROUP BY basket
    ORDER BY CASE WHEN count(*) > 1 THEN 0 ELSE 1 END, (basket * 40503) % 65521, basket
    LIMIT $most
)
SELECT located.row, located.basket, located.cells
FROM $located AS located
JOIN sampled ON sampled.basket = located.basket

-- name: of_baskets
-- The positions of the basket's columns. `differing` sums, over the groups of several lines, the
-- chance that two of a group's lines differ; `expected` is that sum if the groups meant nothing.
WITH cells AS (
    SELECT
        basket,
        trim(cells[$item]) AS item,
        position,
        -- A time is judged by its hour, so that one that ticks on every line is still the basket's.
        regexp_replace(trim(coalesce(cells[position], '')), '(\d):\d\d.*', '\1') AS value
    FROM $rows AS source, unnest(CAST($positions AS INTEGER[])) AS listed(position)
),
counts AS (
    SELECT position, basket, item, value, grouping(basket, item) AS level, count(*) AS lines
    FROM cells
    GROUP BY GROUPING SETS ((position, value, basket), (position, value, item), (position, value))
),
groups AS (
    SELECT position, level, 1 - sum(lines * (lines - 1)) / (sum(lines) * (sum(lines) - 1)) AS differing
    FROM counts
    GROUP BY position, level, basket, item
    HAVING sum(lines) > 1
),
sums AS (
    SELECT
        position,
        coalesce(sum(differing) FILTER (level = 1), 0) AS in_baskets,
        coalesce(sum(differing) FILTER (level = 2), 0) AS in_items,
        max(differing) FILTER (level = 3) * count(*) FILTER (level = 1) AS expected_in_baskets,
        max(differing) FILTER (level = 3) * count(*) FILTER (level = 2) AS expected_in_items
    FROM groups
    GROUP BY position
),
-- Quantities are mostly 1, and prices have fractions. Their totals must stay exact.
amounts AS (
    SELECT
        position,
        bool_and(value = '' OR regexp_full_match(value, '\D{0,4}[\d.,]+\D{0,4}')) AND (
            bool_or(regexp_matches(value, '[.,]\d*[1-9]'))
            OR 3 * count(*) FILTER (TRY_CAST(value AS DOUBLE) = 1) > count(*)
        ) AS is_amount
    FROM cells
    GROUP BY position
)
SELECT position
FROM sums
JOIN amounts USING (position)
WHERE CASE
    WHEN in_baskets > 0 THEN NOT is_amount
        AND 5 * in_baskets <= expected_in_baskets
        AND in_baskets * expected_in_items <= in_items * expected_in_baskets
    WHEN expected_in_baskets >= 3 THEN true
    -- Too few baskets have several lines to show it.
    WHEN in_items = 0 AND expected_in_items >= 3 THEN false
    ELSE list_contains(CAST($attributes AS INTEGER[]), position) OR NOT is_amount
END
ORDER BY position
