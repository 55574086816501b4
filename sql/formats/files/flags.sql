-- name: marks
-- For each column, its spellings of the known marks, commonest first. Any other value shows as `other`.
-- Among equally common marks, a plain no comes first.
WITH spread AS (
    SELECT unnest(cells) AS cell, unnest(range(1, $width + 1)) AS position FROM $source AS source
),
spellings AS (
    SELECT position, cell, count(*) AS uses FROM spread GROUP BY ALL
),
marks AS (
    SELECT
        position,
        CASE WHEN cell IS NULL OR list_contains($known, lower(trim(cell))) THEN cell ELSE $other END AS mark,
        sum(uses) AS uses
    FROM spellings
    GROUP BY ALL
)
SELECT position, list(mark ORDER BY uses DESC, list_contains($noes, lower(trim(mark))) DESC, mark)
FROM marks
GROUP BY position
