-- name: ranked
-- The lines, with each item as its rank by falling support, from 0.
WITH items AS (SELECT unnest($items) AS item, CAST(unnest(range(len($items))) AS INTEGER) AS rank)
SELECT basket, rank FROM $facts AS facts JOIN items USING (item)

-- name: held_whole
-- The groups that a basket holds whole, and the items ever seen with all but their rarest member.
WITH members AS (
    SELECT
        number,
        rank,
        count(*) OVER (PARTITION BY number) AS size,
        rank = max(rank) OVER (PARTITION BY number) AS is_rarest
    FROM (SELECT unnest($numbers) AS number, unnest($ranks) AS rank) AS listed
),
nearly AS (
    SELECT number, basket, bool_or(is_rarest) AS whole
    FROM $lines AS lines
    JOIN members USING (rank)
    GROUP BY number, basket, size
    HAVING count(*) FILTER (NOT is_rarest) = size - 1
),
companions AS (
    SELECT DISTINCT number, rank
    FROM nearly
    JOIN $lines AS lines USING (basket)
    WHERE number IN (SELECT number FROM nearly WHERE whole)
)
SELECT number, list(rank) AS companions FROM companions GROUP BY number ORDER BY number
