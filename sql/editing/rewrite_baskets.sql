-- The overlay for a basket file. An added item goes where it would stand if the basket is sorted.
WITH listed AS (
    SELECT row, basket, generate_subscripts(cells, 1) AS position, unnest(cells) AS spelling
    FROM $rows AS source
),
changed AS (
    SELECT row, position, if(changes.row IS NULL, spelling, changes.value) AS spelling
    FROM listed
    LEFT JOIN $cells AS changes USING (row, position)
),
added AS (
    SELECT
        listed.row,
        0.5 + count(*) FILTER (
            coalesce(
                TRY_CAST(listed.spelling AS DOUBLE) < TRY_CAST(additions.spelling AS DOUBLE),
                trim(listed.spelling) < additions.spelling
            )
        ) AS position,
        additions.spelling
    FROM $additions AS additions
    JOIN listed USING (basket)
    GROUP BY listed.row, additions.spelling
),
gathered AS (
    SELECT
        row,
        list(spelling ORDER BY position, TRY_CAST(spelling AS DOUBLE), spelling)
            FILTER (spelling IS NOT NULL) AS cells
    FROM (SELECT * FROM changed UNION ALL SELECT * FROM added) AS spellings
    GROUP BY row
)
-- A space before the first item would show that another once stood there.
SELECT
    row,
    row AS anchor,
    list_transform(cells, lambda cell, position: if(position = 1, ltrim(cell), cell)) AS cells
FROM gathered
