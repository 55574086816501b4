-- name: anywhere
-- The overlay that adds the moved rows to a table whose rows have no order.
SELECT $first_row + row_number() OVER (ORDER BY cells) AS row, CAST(0 AS BIGINT) AS anchor, cells
FROM $rows AS source

-- name: usual_distance
-- How far a basket's next row usually is: 1 if its rows stand together, or if it is one row.
WITH steps AS (SELECT row - lag(row) OVER (PARTITION BY basket ORDER BY row) AS distance FROM $rows AS source)
SELECT coalesce(quantile_disc(distance, 0.5), 1) AS distance FROM steps

-- name: left
-- The receivers' rows after all other changes.
SELECT row, basket, if(written.row IS NULL, source.cells, written.cells) AS cells
FROM $rows AS source
LEFT JOIN $written AS written USING (row)
WHERE basket IN (SELECT receiver FROM $lines AS lines) AND (written.row IS NULL OR written.cells IS NOT NULL)

-- name: entries
-- The receivers' entries, and the moved ones as new entries. `depth`, from 0 to 1, is a keyed point
-- within the share of its old basket that a line took up: a bag that is always last stays late.
WITH contents AS (
    SELECT basket, md5(string_agg(label, chr(31) ORDER BY place)) AS content FROM $staying AS staying GROUP BY basket
),
-- Repeats that stood together count as one stretch, and so stay together.
sized AS (
    SELECT
        *,
        count(*) OVER (PARTITION BY basket) AS length,
        if(max(place) OVER repeats - min(place) OVER repeats < count(*) OVER repeats, count(*) OVER repeats, 1) AS span,
        if(span > 1, min(place) OVER repeats, place) AS start
    FROM $before AS before
    WINDOW repeats AS (PARTITION BY basket, item)
),
drawn AS (
    SELECT
        sized.* REPLACE (lines.receiver AS basket, true AS is_new),
        md5_number_lower(concat_ws(' ', $secret, content, start, length, lower(label))) % 1000000 / 1e6 AS draw
    FROM sized
    JOIN $lines AS lines USING (row, position)
    LEFT JOIN contents ON contents.basket = lines.receiver
    WHERE lines.receiver IS NOT NULL
)
SELECT * EXCLUDE (length, span, start), (start - 1 + draw * span) / length AS depth FROM drawn
UNION ALL
SELECT *, NULL, NULL FROM $staying AS staying

-- name: own_ranks
-- For each basket that is sorted by itself, the ranks in the way that it follows best. Four steps
-- in one direction are unlikely to be chance.
WITH signs AS (
    SELECT basket, way, sign(rank - lag(rank) OVER (PARTITION BY way, basket ORDER BY place)) AS sign
    FROM $ranks AS ranks
    WHERE NOT is_new
),
followed AS (
    SELECT basket, way, sign(sum(sign)) AS direction
    FROM signs
    GROUP BY basket, way
    HAVING abs(sum(sign)) >= greatest(4, 0.6 * sum(abs(sign)))
    QUALIFY row_number() OVER (PARTITION BY basket ORDER BY abs(sum(sign)) DESC, way) = 1
)
SELECT ranks.* REPLACE (direction * rank AS rank) FROM $ranks AS ranks JOIN followed USING (basket, way)

-- name: places
-- The entry that each new one follows, or precedes if it goes first. Of the gaps that leave the
-- fewest entries on its wrong side and part no repeats, it takes the one at its depth, or at its
-- draw in a sorted basket.
WITH sort_keys AS (
    SELECT basket, row, position, is_new, list(rank ORDER BY way) AS sort_key FROM $ranks AS ranks GROUP BY ALL
),
keyed AS (SELECT * FROM $entries AS entries LEFT JOIN sort_keys USING (basket, row, position, is_new)),
arriving AS (
    SELECT basket, row, position, sort_key, if(sort_key IS NULL, depth, draw) AS share FROM keyed WHERE is_new
),
staying AS (
    SELECT *, coalesce(item = lead(item) OVER (PARTITION BY basket ORDER BY place), false) AS is_repeated
    FROM keyed
    WHERE NOT is_new
),
gaps AS (
    SELECT
        arriving.*, staying.place AS gap, staying.row AS next_to_row, staying.position AS next_to_position,
        sum(CASE WHEN staying.sort_key > arriving.sort_key THEN 1 WHEN staying.sort_key < arriving.sort_key THEN -1 ELSE 0 END)
            OVER (PARTITION BY arriving.row, arriving.position ORDER BY staying.place)
            + 0.5 * CAST(is_repeated AS INTEGER) AS misplaced
    FROM arriving
    JOIN staying USING (basket)
    UNION ALL
    SELECT arriving.*, 0, staying.row, staying.position, 0
    FROM arriving
    LEFT JOIN staying ON staying.basket = arriving.basket AND staying.place = 1
),
best AS (SELECT * FROM gaps QUALIFY misplaced = min(misplaced) OVER (PARTITION BY row, position))
SELECT * EXCLUDE (misplaced)
FROM best
QUALIFY row_number() OVER (PARTITION BY row, position ORDER BY gap)
    = 1 + floor(share * count(*) OVER (PARTITION BY row, position))

-- name: into_baskets
-- The overlay of a basket file's receivers, with their new items.
WITH cells AS (
    SELECT
        basket, generate_subscripts(cells, 1) AS position, NULL AS sort_key, NULL AS share,
        unnest(cells) AS spelling
    FROM $rows AS source
    UNION ALL
    SELECT places.basket, if(gap = 0, 0, next_to_position) + 0.5, sort_key, share, spelling
    FROM $places AS places
    JOIN $lines AS lines USING (row, position)
)
SELECT basket AS row, basket AS anchor, list(spelling ORDER BY position, sort_key, share, spelling) AS cells
FROM cells
GROUP BY basket

-- name: lenders
-- The neighbour that lends each moved row its basket's columns, and the row that it will follow.
SELECT
    row, places.basket, coalesce(next_to_row, firsts.lender) AS lender,
    coalesce(next_to_row - CAST(gap = 0 AS INTEGER), firsts.lender) AS anchor,
    row_number() OVER (ORDER BY coalesce(next_to_row, firsts.lender), sort_key, share, row) AS turn
FROM $places AS places
JOIN $firsts AS firsts USING (row)

-- name: into_lines
-- The overlay that adds the moved rows to a long table.
SELECT $first_row + turn AS row, CAST(anchor AS BIGINT) AS anchor, cells
FROM $rows AS source
JOIN $lenders AS lenders USING (row)

-- name: stretches
-- Every so-many-th stretch of 200 rows, as if all were one basket.
SELECT row, CAST(0 AS BIGINT) AS basket, cells FROM $rows AS source WHERE row // 200 % $stride = 0

-- name: as_entries
-- Whole rows as entries. Those outside basket 0 are new.
SELECT basket, row, 0 AS position, 0 AS item, '' AS label, row AS place, basket <> 0 AS is_new
FROM $rows AS source

-- name: apart
-- The row that each moved row will follow: one at the usual distance from a row of its basket,
-- wrapped into the range of rows that sort as it does.
WITH sort_keys AS (SELECT row, is_new, list(rank ORDER BY way) AS sort_key FROM $ranks AS ranks GROUP BY ALL),
ranges AS (
    SELECT sort_key, count(*) FILTER (NOT is_new) AS equal, sum(equal) OVER (ORDER BY sort_key) - equal AS lower
    FROM sort_keys
    GROUP BY sort_key
),
wished AS (
    SELECT
        source.row, sort_key, coalesce(lower, 0) AS lower, coalesce(equal, $last) + 1 AS gaps,
        md5_number_lower($secret || CAST(cells AS VARCHAR)) AS draw,
        lender - 2 * $distance + CAST(draw % (4 * $distance) AS BIGINT) AS wish
    FROM $rows AS source
    JOIN $firsts AS firsts USING (row)
    LEFT JOIN sort_keys ON sort_keys.row = source.row AND sort_keys.is_new
    LEFT JOIN ranges USING (sort_key)
)
SELECT
    row,
    lower + ((wish - lower) % gaps + gaps) % gaps AS anchor,
    row_number() OVER (ORDER BY sort_key, draw, row) AS turn
FROM wished
