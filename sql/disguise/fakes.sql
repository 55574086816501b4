-- name: supports
-- The items, the commonest first. Equals come in the random order of their codes.
SELECT item, support FROM $codes AS codes ORDER BY support DESC, code

-- name: reaching
-- How many real baskets have at least one item, at least two, and so on.
WITH lengths AS (SELECT count(*) AS length FROM $facts AS facts GROUP BY basket),
tally AS (SELECT length, count(*) AS baskets FROM lengths GROUP BY length),
reached AS (SELECT unnest(range(length)) AS layer, baskets FROM tally)
SELECT CAST(sum(baskets) AS BIGINT) AS baskets FROM reached GROUP BY layer ORDER BY layer

-- name: recipe
-- For each code that needs lifting, how many fakes hold it, and which.
SELECT code, noise, start, stride, width
FROM $dealt AS dealt
JOIN $codes AS codes USING (item)
ORDER BY code

-- name: baskets
-- The fake baskets, counted from 1.
SELECT basket + 1 AS fake, CAST(list_sort(list(code)) AS VARCHAR[]) AS codes
FROM $lines AS lines
GROUP BY basket

-- name: lines
-- The lines of the fake baskets, which count from 0.
SELECT (start + unnest(range(noise)) * stride) % width AS basket, code FROM $recipe AS recipe

-- name: as_long
-- The fakes as the last rows of a long table, under the next ids.
WITH lines AS (SELECT fake, unnest(codes) AS code FROM $baskets AS baskets)
SELECT
    $last_row + row_number() OVER (ORDER BY fake, code) AS row,
    list_transform($is_item, lambda item: if(item, code, CAST($last_id + fake AS VARCHAR))) AS cells
FROM lines

-- name: with_ids
-- The fakes as the last rows of a table of flags, under the next ids.
SELECT
    $last_row + fake AS row,
    list_transform(range($ids), lambda _: CAST($last_id + fake AS VARCHAR)) AS ids,
    CAST(codes AS INTEGER[]) AS codes
FROM $baskets AS baskets

-- name: as_baskets
-- The fakes as the last rows of a basket file.
SELECT $last_row + fake AS row, codes AS cells FROM $baskets AS baskets

-- name: real
-- The rows before the fakes.
SELECT row, cells FROM $rows AS source WHERE row <= $last

-- name: crowds
-- The fewest codes that share a support, and the number of lines.
WITH supports AS (SELECT count(*) AS support FROM $facts AS facts GROUP BY item),
crowds AS (SELECT support, count(*) AS codes FROM supports GROUP BY support)
SELECT min(codes) AS smallest, sum(support * codes) AS lines FROM crowds
