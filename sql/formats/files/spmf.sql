-- name: spmf_names
-- The numbers that @ITEM lines name.
SELECT DISTINCT
    CAST(regexp_extract(line, '\d+') AS BIGINT) AS number,
    regexp_replace(line, '^\s*@ITEM=\d+=', '') AS name
FROM $source AS lines
WHERE regexp_matches(line, '^\s*@ITEM=\d{1,18}=.')
ORDER BY number

-- name: spmf_conflict
-- A number that has several names, if there is one.
SELECT number FROM $source AS names GROUP BY number HAVING count(*) > 1 ORDER BY number LIMIT 1

-- name: spmf_baskets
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

-- name: spmf_lines
-- Each basket as a line of its items' numbers. A code's cells are a label and its number.
WITH items AS (
    SELECT row, unnest(cells) AS label, generate_subscripts(cells, 1) AS position FROM $source AS source
)
SELECT items.row, string_agg(codes.cells[2], ' ' ORDER BY position) AS line
FROM items
JOIN $codes AS codes ON codes.cells[1] = items.label
GROUP BY items.row
