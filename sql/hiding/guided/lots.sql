-- Shortlisted baskets in lots. Baskets are of one kind if they agree on the items that matter.
-- Spare baskets stay while their kinds are few. The lots of a kind double in size up to the
-- largest, so that any number of its baskets can be edited.
WITH projected AS (
    SELECT
        basket,
        list_sort(list(item) FILTER (relevant.item IS NOT NULL)) AS items,
        least(count(*), count(relevant.item) + 1) AS length
    FROM $lines AS lines
    LEFT JOIN $items AS relevant USING (item)
    GROUP BY basket
),
kinds AS (
    SELECT items, length, min(tie) AS kind, min(spare) AS spare
    FROM projected
    JOIN $listed AS listed USING (basket)
    GROUP BY items, length
    QUALIFY min(spare) <= 0 OR row_number() OVER (ORDER BY min(spare), kind) <= $spare_kinds
),
placed AS (
    SELECT
        basket,
        length,
        items,
        kind,
        row_number() OVER (PARTITION BY kind ORDER BY tie) - 1 AS place
    FROM projected
    JOIN kinds USING (items, length)
    JOIN $listed AS listed USING (basket)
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
