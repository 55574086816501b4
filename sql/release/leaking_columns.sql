-- name: sample (portable)
-- Runs of neighbouring baskets from all over the data, each basket whole.
SELECT * FROM $source AS source WHERE CAST(floor(basket / 50) AS BIGINT) % $stride = 0

-- name: cells
-- The filled cells of the given columns, each also as a number if it is one: money and "8 items" too.
WITH filled AS (
    SELECT row, basket, position, trim(cells[position]) AS text
    FROM $rows AS source, unnest($positions) AS wanted(position)
    WHERE text NOT IN ('', $missing)
),
bare AS (
    SELECT *, regexp_replace(text, '[\p{Sc}%\pZ]|\pL[\pL\pZ().]*$', '', 'g') AS digits FROM filled
),
parsed AS (
    SELECT *, TRY_CAST(CASE
        WHEN regexp_matches(digits, ',\d\d?$') THEN replace(replace(digits, '.', ''), ',', '.')
        ELSE replace(digits, ',', '')
    END AS DOUBLE) AS number
    FROM bare
)
SELECT row, basket, position, text, CASE WHEN abs(number) < 1e15 THEN number END AS number
FROM parsed

-- name: steady
-- The columns that describe a basket and not a line, with each basket's value.
WITH by_basket AS (
    SELECT
        basket, position, min(text) AS text, min(number) AS number,
        count(*) AS filled, min(text) = max(text) AS is_steady
    FROM $cells AS cells
    GROUP BY basket, position
)
SELECT basket, position, text, number
FROM by_basket
QUALIFY coalesce(avg(is_steady::INTEGER) FILTER (filled > 1) OVER (PARTITION BY position), 1) >= 0.9

-- name: amounts
-- What a total may add up: a line's number, or the product of two, as quantity times price.
WITH numbers AS (
    SELECT row, basket, position, number
    FROM $cells AS cells
    WHERE number IS NOT NULL
        AND position NOT IN (SELECT position FROM $steady AS steady)
        AND position NOT IN (SELECT position FROM $serials AS serials)
)
SELECT row, basket, position AS first, 0 AS second, number AS amount FROM numbers
UNION ALL
SELECT row, a.basket, a.position, b.position, a.number * b.number
FROM numbers AS a
JOIN numbers AS b USING (row)
WHERE a.position < b.position

-- name: contents
-- What each basket holds, leaving out attributes and categories.
WITH held AS (
    SELECT basket, count(*) AS size, list(item ORDER BY item) AS items
    FROM $facts AS facts
    WHERE item NOT IN (SELECT unnest($others::INTEGER[]))
    GROUP BY basket
)
SELECT basket, count(*) AS lines, coalesce(any_value(size), 0) AS size, any_value(items) AS items
FROM $rows AS source
LEFT JOIN held USING (basket)
GROUP BY basket

-- name: held
-- Each basket's items, with the number of baskets that hold each.
SELECT *, count(*) OVER (PARTITION BY item) AS holders
FROM (SELECT basket, unnest(items) AS item FROM $contents AS contents)

-- name: totals
-- Columns that equal a count, sum or mean of the basket's lines, or rise closely with a count or sum.
WITH sums AS (
    SELECT basket, first, second, sum(amount) AS total, avg(amount) AS mean
    FROM $amounts AS amounts
    GROUP BY basket, first, second
    UNION ALL
    SELECT basket, -1, 0, lines, NULL FROM $contents AS contents
    UNION ALL
    SELECT basket, -2, 0, size, NULL FROM $contents AS contents
)
SELECT position
FROM $steady AS steady
JOIN sums USING (basket)
JOIN $contents AS contents USING (basket)
WHERE number IS NOT NULL
GROUP BY position, first, second
HAVING avg((number <> 0 AND abs(number - total) <= 0.006 * lines)::INTEGER) FILTER (size > 1) >= 0.8
    OR avg((number <> 0 AND abs(number - mean) <= 0.006)::INTEGER) FILTER (size > 1) >= 0.9
    OR (
        count(*) >= 12
        AND corr(number, total) BETWEEN 0.9 AND 1.1
        -- Two columns that both grow over time, as ids do, go together without any adding up.
        AND corr(number, total) > coalesce(nullif(corr(number, mean), 'NaN'), 0) + 0.02
    )

-- name: priced
-- Totals of prices that the data lacks: equal baskets have equal values, and larger ones larger.
WITH valued AS (
    SELECT position, number, size, items
    FROM $steady AS steady
    JOIN $contents AS contents USING (basket)
    WHERE number IS NOT NULL AND size > 0
),
alike AS (
    SELECT position, count(*) - 1 AS repeats, count(DISTINCT number) - 1 AS others
    FROM valued
    GROUP BY position, items
)
SELECT position FROM alike GROUP BY position
HAVING sum(repeats) >= 5 AND sum(others) <= 0.1 * sum(repeats)
INTERSECT
SELECT position FROM valued GROUP BY position HAVING corr(number, size) BETWEEN 0.3 AND 1.1

-- name: listings
-- Columns whose value for a basket nearly always spells out one of that basket's items.
WITH spelled AS (SELECT item, lower(trim(spelling)) AS word FROM $spellings AS spellings),
named AS (
    SELECT position, basket, min(text) AS value, bool_or(
        (length(word) > 3 AND contains(lower(text), word))
        OR list_contains(regexp_split_to_array(lower(text), '[\s,;|\[\]{}"'']+'), word)
    ) AS names_one
    FROM $steady AS steady
    JOIN $held AS held USING (basket)
    JOIN spelled USING (item)
    GROUP BY position, basket
)
SELECT position FROM named GROUP BY position
HAVING avg(names_one::INTEGER) >= 0.9 AND min(value) < max(value)

-- name: echoes
-- Columns that are set for just the baskets with some item: its quantity or brand, say.
WITH marked AS (
    SELECT basket, position, count(*) OVER (PARTITION BY position) AS marks
    FROM $steady AS steady
    WHERE number IS DISTINCT FROM 0 AND lower(text) NOT IN ('f', 'false', 'n', 'no', 'none', '-')
)
SELECT position
FROM marked
JOIN $held AS held USING (basket)
WHERE marks BETWEEN 4 AND 0.8 * (SELECT count(*) FROM $contents AS contents)
GROUP BY position, item, marks, holders
HAVING count(*) >= 0.9 * (marks + holders - count(*))

-- name: serials
-- Columns that count in even steps, within each basket or through the table: 1, 2, 3 or L10, L20
-- or 1/8, 2/8 or A, B, C.
WITH varying AS (
    SELECT * FROM $cells AS cells WHERE position NOT IN (SELECT position FROM $steady AS steady)
),
readings AS (
    SELECT position, basket, 'last' AS reading, regexp_extract(text, '(\d{1,18})(\.0+)?$', 1) AS digits
    FROM varying
    UNION ALL
    SELECT position, basket, 'first', regexp_extract(text, '\d{1,18}')
    FROM varying
    WHERE TRY_CAST(text AS DOUBLE) IS NULL
    UNION ALL
    SELECT position, basket, 'letter', unicode(text)::VARCHAR
    FROM varying
    WHERE regexp_full_match(text, '\pL')
),
numbered AS (SELECT *, digits::BIGINT AS serial FROM readings WHERE digits <> ''),
steps AS (
    SELECT position, reading, 'basket' AS scope,
        serial - lag(serial) OVER (PARTITION BY position, reading, basket ORDER BY serial) AS step
    FROM numbered
    UNION ALL
    SELECT position, reading, 'table',
        serial - lag(serial) OVER (PARTITION BY position, reading ORDER BY serial)
    FROM numbered
),
tally AS (
    SELECT position, reading, scope, step, count(*) AS times FROM steps WHERE step IS NOT NULL GROUP BY ALL
)
SELECT position
FROM tally
GROUP BY position, reading, scope
HAVING max(times) FILTER (step > 0) >= greatest(if(scope = 'table', 6, 3), 0.8 * sum(times))

-- name: running
-- Columns that add up a basket line by line, or give each line's share of it.
WITH numbers AS (
    SELECT row, basket, position, number,
        number - lag(number) OVER (PARTITION BY position, basket ORDER BY row) AS rise
    FROM $cells AS cells
    WHERE number IS NOT NULL AND position NOT IN (SELECT position FROM $steady AS steady)
),
rising AS (
    SELECT * FROM numbers WHERE rise <> 0
    QUALIFY avg((rise > 0)::INTEGER) OVER (PARTITION BY position) >= 0.8
),
shares AS (
    SELECT position, sum(number) AS whole FROM numbers GROUP BY position, basket HAVING count(*) > 1
)
SELECT position
FROM rising
JOIN $amounts AS amounts USING (row)
WHERE position NOT IN (first, second)
GROUP BY position, first, second
HAVING count(*) >= 4 AND avg((abs(rise - amount) <= 0.011)::INTEGER) >= 0.9
UNION
SELECT position
FROM shares, (VALUES (1), (100)) AS scales(scale)
GROUP BY position, scale
HAVING count(*) >= 3 AND avg((abs(whole / scale - 1) <= 0.03)::INTEGER) >= 0.9

-- name: neighbours
-- Columns that nearly always hold the item of another line of the same basket.
WITH lines AS (SELECT row, basket, lower(trim(cells[$item])) AS item FROM $rows AS source),
foreign_cells AS (
    SELECT position, cells.basket, lower(text) AS word
    FROM $cells AS cells
    JOIN lines USING (row)
    WHERE lower(text) <> item
)
SELECT position
FROM foreign_cells
LEFT JOIN (SELECT DISTINCT basket, item AS word, true AS is_held FROM lines) USING (basket, word)
-- The line that has no neighbour may say so with a word of its own.
WHERE word IN (SELECT item FROM lines)
GROUP BY position
HAVING count(is_held) >= greatest(6, 0.9 * count(*), 0.2 * (SELECT count(*) FROM lines))
    AND count(DISTINCT word) >= 3

-- name: marks
-- Columns with a value that stands on just one line of nearly every basket: the first, say.
-- Or columns that are filled on just one.
WITH several AS (SELECT basket FROM $contents AS contents WHERE lines > 1),
marked AS (
    SELECT position, text
    FROM $cells AS cells
    JOIN several USING (basket)
    GROUP BY position, text, basket
    HAVING count(*) = 1
)
SELECT position
FROM marked
GROUP BY position, text
HAVING count(*) >= greatest(12, 0.95 * (SELECT count(*) FROM several))
UNION
SELECT position
FROM (SELECT position, count(*) AS filled FROM $cells AS cells JOIN several USING (basket) GROUP BY position, basket)
GROUP BY position
HAVING count(*) FILTER (filled = 1) >= greatest(4, 0.95 * (SELECT count(*) FROM several))

-- name: tallies
-- Columns that are fixed for each item, and equal or closely follow its number of lines.
WITH by_item AS (
    SELECT position, min(number) AS number, count(*) AS lines, min(number) = max(number) AS is_fixed
    FROM $cells AS filled
    JOIN $rows AS source USING (row)
    WHERE number IS NOT NULL AND position NOT IN (SELECT position FROM $steady AS steady)
    GROUP BY position, lower(trim(cells[$item]))
    HAVING count(*) > 1
)
SELECT position
FROM by_item
GROUP BY position
HAVING avg(is_fixed::INTEGER) >= 0.9 AND (
    (count(*) >= 3 AND avg((number = lines)::INTEGER) >= 0.9)
    OR (count(*) >= 12 AND corr(number, lines) BETWEEN 0.9 AND 1.1)
)

-- name: descriptions
-- Columns that say which item a line is: they repeat with the item, far beyond what the column's
-- commonest value explains.
WITH pairs AS (
    SELECT position, lower(trim(cells[$item])) AS item, lower(text) AS value, count(*) AS times
    FROM $cells AS filled
    JOIN $rows AS source USING (row)
    WHERE position NOT IN (SELECT position FROM $steady AS steady)
    GROUP BY ALL
),
by_item AS (
    SELECT position, sum(most - 1) AS agreeing, sum(total - 1) AS repeats
    FROM (SELECT position, max(times) AS most, sum(times) AS total FROM pairs GROUP BY position, item)
    GROUP BY position
),
by_chance AS (
    SELECT position, max(total) / sum(total) AS chance
    FROM (SELECT position, sum(times) AS total FROM pairs GROUP BY position, value)
    GROUP BY position
)
SELECT position
FROM by_item
JOIN by_chance USING (position)
WHERE repeats >= 2 AND chance < 1 AND agreeing / repeats - chance >= 0.9 * (1 - chance)

-- name: mirrors
-- Columns with a value that stands in just the rows with some item: a code for it, say.
WITH marked AS (
    SELECT basket, position, text, count(*) OVER (PARTITION BY position, text) AS marks
    FROM $steady AS steady
)
SELECT position
FROM marked
JOIN $held AS held USING (basket)
WHERE marks BETWEEN 8 AND 0.8 * (SELECT count(*) FROM $contents AS contents)
GROUP BY position, text, item, marks, holders
HAVING count(*) >= 0.9 * (marks + holders - count(*))

-- name: clustered
-- Columns that would travel with a moved line, and yet rise with the rows, lie close together in
-- each basket, or spell out the basket's id. Ranks keep a few large amounts from deciding.
WITH ranked AS (
    SELECT
        row, filled.basket, position,
        percent_rank() OVER (PARTITION BY position ORDER BY number, text) AS rank,
        len(list_filter(list_select(cells, $ids), lambda id: contains(text, trim(id)))) > 0 AS has_id
    FROM $cells AS filled
    JOIN $rows AS source USING (row)
    WHERE NOT list_contains($copied::INTEGER[], position)
),
within AS (
    SELECT position, avg(spread) AS spread
    FROM (SELECT position, stddev_samp(rank) AS spread FROM ranked GROUP BY position, basket)
    GROUP BY position
)
SELECT position
FROM ranked
JOIN within USING (position)
GROUP BY position, spread
HAVING count(DISTINCT basket) >= 12 AND (
    spread < 0.1 * stddev_samp(rank)
    OR abs(corr(rank, row)) BETWEEN 0.99 AND 1.1
    OR avg(has_id::INTEGER) >= 0.9
)

-- name: ticking
-- Columns that a moved line would copy from a neighbour, and that hardly ever repeat in a basket.
WITH by_basket AS (
    SELECT position, count(*) - 1 AS further_lines, count(DISTINCT text) - 1 AS further_values
    FROM $cells AS cells
    WHERE list_contains($copied::INTEGER[], position)
    GROUP BY position, basket
)
SELECT position
FROM by_basket
GROUP BY position
HAVING sum(further_values) >= greatest(12, 0.9 * sum(further_lines))
