-- name: difference (portable)
-- The rows that were changed or appended.
SELECT after.row, after.row AS anchor, after.cells
FROM $after AS after
LEFT JOIN $before AS before USING (row)
WHERE after.cells IS DISTINCT FROM before.cells

-- name: split
-- An overlay of packed rows, with their cells.
SELECT row, anchor, $cells AS cells FROM $overlay AS overlay

-- name: stack
-- Two overlays as one. Where both have a row, the upper wins.
SELECT row, anchor, cells FROM $lower AS lower ANTI JOIN $upper AS upper USING (row)
UNION ALL
SELECT row, anchor, cells FROM $upper AS upper

-- name: shifts_rows
-- Whether an overlay adds or removes any row.
SELECT count(*) > 0 AS shifts FROM $overlay AS overlay WHERE cells IS NULL OR row > $last

-- name: lay (portable)
-- The rows that an overlay leaves alone, and those that it writes.
SELECT row, row AS anchor, cells
FROM $rows AS source
ANTI JOIN $overlay AS laid ON laid.row = source.row
UNION ALL
SELECT row, anchor, cells FROM $overlay AS laid WHERE cells IS NOT NULL

-- name: places
-- The rows' places, counted from 1, each added row after its anchor. Their cells are not sorted.
SELECT row, row_number() OVER (ORDER BY anchor, row) AS place FROM $laid AS laid

-- name: renumber
-- Rows under the numbers of their places.
SELECT place AS row, cells FROM $laid AS laid JOIN $places AS places USING (row)

-- name: unanchored (portable)
-- Rows under the numbers that they have.
SELECT row, cells FROM $laid AS laid

-- name: replaced_rows (portable)
-- The source's rows that an overlay replaces or removes.
SELECT row, cells FROM $rows AS source WHERE row IN (SELECT row FROM $overlay AS laid)

-- name: written_rows
-- The rows that an overlay writes. Where rows have no order, they are known by their content.
SELECT row, cells FROM $overlay AS overlay WHERE cells IS NOT NULL

-- name: originals
-- The replaced rows as they were, and whether anything stands in their place.
SELECT row, overlay.cells IS NULL AS removed, source.cells
FROM $rows AS source
JOIN $overlay AS overlay USING (row)
ORDER BY row

-- name: added_places
-- Where the rows that were added among the source's stand in the release. Those added after its
-- end need no list.
WITH shifted AS (
    SELECT
        row,
        anchor + sum(CAST(row > $last AS INTEGER) - CAST(cells IS NULL AS INTEGER))
            OVER (ORDER BY anchor, row) AS place
    FROM $overlay AS overlay
    WHERE anchor <= $last
)
SELECT CAST(place AS BIGINT) AS row, CAST(NULL AS VARCHAR[]) AS cells
FROM shifted
WHERE shifted.row > $last
ORDER BY place

-- name: undo_unordered (portable)
-- The source's rows in no order: the released ones without those written, and with the originals.
WITH untouched AS (
    SELECT cells FROM $rows AS released
    EXCEPT ALL
    SELECT cells FROM $additions AS additions
),
restored AS (
    SELECT cells FROM untouched
    UNION ALL
    SELECT cells FROM $originals AS originals
)
SELECT row_number() OVER () AS row, cells FROM restored

-- name: undo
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
