-- The last rank of each of so many bands of items, which have about as many lines each.
WITH banded AS (
    SELECT rank, (sum(count) OVER (ORDER BY rank) - 1) * $bands // $lines AS band
    FROM $singles AS singles
)
SELECT max(rank) AS last FROM banded GROUP BY band ORDER BY band
