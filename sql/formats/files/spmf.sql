-- name: names
-- The numbers that @ITEM lines name.
SELECT DISTINCT
    CAST(regexp_extract(line, '\d+') AS BIGINT) AS number,
    regexp_replace(line, '^\s*@ITEM=\d+=', '') AS name
FROM $source AS lines
WHERE regexp_matches(line, '^\s*@ITEM=\d{1,18}=.')
ORDER BY number

-- name: conflict
-- A number that has several names, if there is one.
SELECT number FROM $source AS names GROUP BY number HAVING count(*) > 1 ORDER BY number LIMIT 1

-- name: baskets
-- The baskets under their items' names. A number that has no name is its own label.
WITH baskets AS (
    SELECT rowid AS line_number, regexp_extract_all(line, '\S+') AS words
    FROM $source AS lines
    WHERE NOT regexp_matches(line, '^\s*[@#%]')
),
words AS (
    SELECT line_number, unnest(words) AS word, generate_subscripts(words, 1) AS position FROM baskets
)
SELECT
    row_number() OVER (ORDER BY line_number) AS row,
    list(coalesce(names.name, word) ORDER BY position) AS cells
FROM words
LEFT JOIN $names AS names ON CAST(names.number AS VARCHAR) = word
GROUP BY line_number
ORDER BY row

-- name: labels
-- The labels that the baskets hold, in order.
SELECT DISTINCT unnest(cells) AS label FROM $source AS source ORDER BY label

-- name: order
-- The baskets whose numbers do not rise, with their distinct labels in that order and each cell's place there.
WITH mentions AS (SELECT row, unnest(cells) AS label FROM $source AS source),
baskets AS (
    SELECT row, list_transform(list_sort(list(DISTINCT (number, label))), lambda item: item[2]) AS items
    FROM mentions
    JOIN $numbers AS numbers USING (label)
    GROUP BY row
)
SELECT row, items, array_to_string(list_transform(cells, lambda cell: list_position(items, cell)), ' ') AS places
FROM baskets
JOIN $source AS source USING (row)
WHERE items <> cells
ORDER BY row

-- name: in_order
-- The baskets, sorted.
SELECT row, coalesce(items, cells) AS cells FROM $source AS source LEFT JOIN $order AS sorted USING (row)

-- name: as_before
-- Sorted baskets with their cells back in their places.
SELECT
    row,
    CASE WHEN places IS NULL THEN cells ELSE list_select(cells, CAST(string_split(places, ' ') AS BIGINT[])) END AS cells
FROM $source AS source
LEFT JOIN $order AS sorted USING (row)

-- name: places
-- What a key needs of the order.
SELECT row, places FROM $source AS sorted ORDER BY row

-- name: lines
-- Each basket as a line of its items' numbers.
WITH items AS (
    SELECT row, unnest(cells) AS label, generate_subscripts(cells, 1) AS position FROM $source AS source
)
SELECT row, string_agg(CAST(number AS VARCHAR), ' ' ORDER BY position) AS line
FROM items
JOIN $numbers AS numbers USING (label)
GROUP BY row
