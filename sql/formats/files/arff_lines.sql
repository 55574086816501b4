-- Each row as a data line. A sparse line leaves out the attributes' zeros.
-- A quote's cells are a value and its quoted spelling.
WITH spread AS (
    SELECT row, nullif(coalesce(unnest(cells), ''), $unknown) AS cell, generate_subscripts(cells, 1) AS position
    FROM $source AS source
),
fields AS (
    SELECT row, position, coalesce(quotes.cells[2], cell, '?') AS field, cell = $zeros[position] AS zero
    FROM spread
    LEFT JOIN (SELECT cells FROM $quotes AS quotes) AS quotes ON quotes.cells[1] = cell
),
lines AS (
    SELECT
        row,
        string_agg(CASE WHEN $sparse THEN (position - 1) || ' ' ELSE '' END || field, ',' ORDER BY position)
            FILTER (NOT ($sparse AND coalesce(zero, false))) AS line
    FROM fields
    GROUP BY row
)
SELECT row, CASE WHEN $sparse THEN '{' || coalesce(line, '') || '}' ELSE line END AS line FROM lines
