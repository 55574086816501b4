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
