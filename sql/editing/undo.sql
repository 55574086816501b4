-- The source's rows: the released ones without the additions, moved back past the removed rows,
-- and the originals in place of what was changed.
WITH added AS (SELECT row, row_number() OVER (ORDER BY row) AS so_far FROM $additions AS additions),
gaps AS (
    SELECT row - row_number() OVER (ORDER BY row) AS survivors_before, count(*) AS together
    FROM $originals AS originals
    WHERE removed
    GROUP BY row
),
removed AS (
    SELECT survivors_before, sum(sum(together)) OVER (ORDER BY survivors_before) AS so_far
    FROM gaps
    GROUP BY survivors_before
),
survivors AS (
    SELECT released.row - coalesce(added.so_far, 0) AS place, cells
    FROM $rows AS released
    ASOF LEFT JOIN added ON released.row >= added.row
    WHERE added.row IS DISTINCT FROM released.row
),
placed AS (
    SELECT CAST(place + coalesce(removed.so_far, 0) AS BIGINT) AS row, cells
    FROM survivors
    ASOF LEFT JOIN removed ON survivors.place > removed.survivors_before
)
SELECT row, cells FROM placed ANTI JOIN $originals AS originals USING (row) WHERE row <= $last
UNION ALL
SELECT row, cells FROM $originals AS originals
