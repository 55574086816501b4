-- name: last_rows
-- The last rows.
SELECT row, cells FROM $source AS source ORDER BY row DESC LIMIT $most

-- name: up_to
-- The rows down to the given one.
SELECT row, cells FROM $source AS source WHERE row <= $last

-- name: sums
-- For each position at which the row `total` holds the sum of the rows above: the sum and its largest part.
-- Amounts are read with a decimal point and with a decimal comma, and a flag that is set counts as 1.
WITH spread AS (
    SELECT row, unnest($positions) AS position, unnest(list_select(cells, $positions)) AS cell
    FROM $source AS source
    WHERE row <= $total
),
readings AS (
    SELECT
        row,
        position,
        unnest(['point', 'comma']) AS mark,
        unnest([
            regexp_replace(cell, '[^-0-9.]', '', 'g'),
            replace(regexp_replace(cell, '[^-0-9,]', '', 'g'), ',', '.')
        ]) AS digits,
        coalesce(TRY_CAST(digits AS DOUBLE), if(list_contains($present, lower(trim(cell))), 1, 0)) AS amount
    FROM spread
),
sums AS (
    SELECT position, mark, sum(amount) FILTER (row < $total) AS summed, max(amount) FILTER (row < $total) AS largest
    FROM readings
    GROUP BY position, mark
    HAVING abs(summed - sum(amount) FILTER (row = $total)) < 0.0051
)
SELECT min(summed), min(largest) FROM sums GROUP BY position
