-- name: entries
-- The cells that name an item, counted from 1 within each basket.
WITH items AS (
    SELECT spelling, min(item) AS item
    FROM $spellings AS spellings
    WHERE NOT list_contains(CAST($followers AS INTEGER[]), item)
    GROUP BY spelling
)
SELECT
    basket, row, position, item, trim(spelling) AS label,
    row_number() OVER (PARTITION BY basket ORDER BY row, position) AS place,
    false AS is_new
FROM $mentions AS mentions
JOIN items USING (spelling)
WHERE role = 'item'

-- name: ranks
-- Each entry's rank in each way. Equal values share a rank, and a falling way counts downwards.
WITH valued AS (
    SELECT entries.*, way, kind, direction, label AS value
    FROM $entries AS entries
    JOIN $ways AS ways ON ways.position = 0
    UNION ALL
    SELECT entries.*, way, kind, direction, trim(source.cells[ways.position])
    FROM $entries AS entries
    JOIN $ways AS ways ON ways.position > 0
    JOIN $rows AS source ON source.row = entries.row AND source.basket = entries.basket
),
keyed AS (
    SELECT
        valued.*,
        CASE kind
            WHEN 'number' THEN TRY_CAST(value AS DOUBLE)
            WHEN 'catalogue' THEN catalogue.rank
            WHEN 'grouped' THEN min(row) FILTER (NOT is_new) OVER (PARTITION BY way, value)
        END AS number
    FROM valued
    LEFT JOIN $catalogue AS catalogue USING (item)
)
SELECT
    basket, row, position, is_new, place, way,
    direction * dense_rank() OVER (
        PARTITION BY way
        ORDER BY number, CASE WHEN kind = 'folded' THEN lower(value) WHEN number IS NULL THEN value END
    ) AS rank
FROM keyed

-- name: steps
-- How many steps from one entry to the next rise (1), tie (0) or fall (-1) in each of the ways.
WITH signs AS (
    SELECT basket, place, way, sign(rank - lag(rank) OVER (PARTITION BY way, basket ORDER BY place)) AS sign
    FROM $ranks AS ranks
),
steps AS (SELECT list(sign ORDER BY way) AS signs FROM signs WHERE sign IS NOT NULL GROUP BY basket, place)
SELECT signs, count(*) AS steps FROM steps GROUP BY signs

-- name: spread
-- The rows of every so many baskets, and of the edited ones.
SELECT * FROM $located AS located WHERE basket % $stride = 0
UNION ALL
SELECT row, basket, cells FROM $edited AS edited WHERE basket % $stride <> 0

-- name: neighbours
-- For two items that stand next to each other, how often the one with the lower key comes first,
-- and how often second.
WITH steps AS (
    SELECT lag(item) OVER (PARTITION BY basket ORDER BY place) AS earlier, item AS later
    FROM $entries AS entries
)
SELECT
    least(earlier, later) AS low,
    greatest(earlier, later) AS high,
    count(*) FILTER (earlier < later) AS rising,
    count(*) FILTER (earlier > later) AS falling
FROM steps
WHERE earlier <> later
GROUP BY ALL

-- name: is_consistent
-- Whether items that meet more than once nearly always meet in the same order.
SELECT coalesce(sum(rising + falling - 1) >= greatest(5, 2 * $steps * sum(least(rising, falling))), false)
FROM $pairs AS pairs

-- name: precedences
-- Which of two neighbours usually comes first, and by how many baskets.
SELECT if(rising > falling, low, high), if(rising > falling, high, low), abs(rising - falling)
FROM $pairs AS pairs
WHERE rising <> falling
ORDER BY ALL
