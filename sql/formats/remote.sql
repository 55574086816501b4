-- name: read (portable)
-- The rows of a server's table that meet the condition, as cells of text.
SELECT row_number() OVER () AS row, $cells AS cells
FROM $source AS source($names)
WHERE $condition

-- name: rare_spellings (portable)
-- Each spelling in a column whose value, by the column's own type, is more often spelled otherwise.
WITH spellings AS (
    SELECT spelling, count(*) AS uses
    FROM (SELECT trim(cells[$position]) AS spelling FROM $rows AS source) AS cells
    WHERE spelling NOT IN ('', $missing)
    GROUP BY spelling
),
ranked AS (
    SELECT
        spelling,
        first_value(spelling) OVER (PARTITION BY $value ORDER BY uses DESC, spelling) AS usual
    FROM spellings
)
SELECT spelling, usual
FROM ranked
WHERE spelling <> usual AND ($case_matters OR lower(spelling) <> lower(usual))

-- name: respelled (portable)
-- The rows with the usual spelling in place of each rare one.
SELECT
    source.row,
    list_transform(
        cells,
        lambda cell, place: CASE WHEN place = $position THEN coalesce(usual, cell) ELSE cell END
    ) AS cells
FROM $rows AS source
LEFT JOIN $rare AS rare ON rare.spelling = trim(cells[$position])

-- name: write (portable)
-- Rows as typed columns. Their order follows from their content alone, so it points at no edit.
SELECT $columns
FROM $rows AS source
ORDER BY list_select(source.cells, $basket), source.cells
