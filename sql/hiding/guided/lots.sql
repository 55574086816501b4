-- Shortlisted baskets in lots. Baskets are of one kind if they agree on the items that matter, and
-- each goal keeps the kinds with the fewest of those. The lots of a kind double in size up to the
-- largest, so that any number of its baskets can be edited.
WITH projected AS (
    SELECT basket, list_sort(list(item)) AS items
    FROM $lines AS lines
    WHERE item IN (SELECT item FROM $members AS members)
    GROUP BY basket
),
described AS (
    SELECT basket, tie, items, least(length, len(items) + 1) AS length
    FROM projected
    JOIN (SELECT DISTINCT basket, length, tie FROM $listed AS listed) AS listed USING (basket)
),
kinds AS (SELECT *, min(tie) OVER (PARTITION BY items, length) AS kind FROM described),
kept AS (
    SELECT basket
    FROM $listed AS listed
    JOIN kinds USING (basket)
    JOIN $quotas AS quotas USING (goal)
    WINDOW narrowest AS (PARTITION BY goal ORDER BY kinds.length = 1, len(items), kind)
    QUALIFY rank() OVER narrowest <= quotas.baskets OR dense_rank() OVER narrowest <= quotas.kinds
),
placed AS (
    SELECT *, row_number() OVER (PARTITION BY kind ORDER BY tie) - 1 AS place
    FROM kinds
    WHERE basket IN (SELECT basket FROM kept)
),
pieces AS (
    SELECT
        *,
        CASE
            WHEN place = 0 THEN 0
            WHEN place < $largest THEN len(bin(place))
            ELSE 64 + place // $largest
        END AS piece
    FROM placed
)
SELECT basket, dense_rank() OVER (ORDER BY kind, piece) - 1 AS lot, length, items FROM pieces
