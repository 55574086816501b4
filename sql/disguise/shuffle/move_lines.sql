-- The rows of a long table, moved a whole basket at a time.
WITH shifts AS (
    SELECT
        basket,
        CASE WHEN basket > 0 THEN target END AS id,
        CAST(sum(length) OVER (ORDER BY target) AS BIGINT) - length + 1 - first AS shift
    FROM $spans AS spans
    JOIN $moves AS moves USING (origin)
)
SELECT row + shift AS row, id, cells FROM $lines AS lines JOIN shifts USING (basket)
