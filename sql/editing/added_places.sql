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
