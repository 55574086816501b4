-- name: shortlist (portable)
-- The shortest supporters of each secret. `spare` is how far a basket lies beyond the depth that a
-- need calls for. A basket of one item comes last, as an edit may empty it.
WITH ranked AS (
    SELECT
        secret,
        basket,
        tie,
        row_number() OVER (
            PARTITION BY secret ORDER BY CASE WHEN length = 1 THEN 1 ELSE 0 END, length, tie
        ) AS place
    FROM $supporters AS supporters
)
SELECT ranked.basket, ranked.tie, min(ranked.place - quotas.depth) AS spare
FROM ranked
JOIN $quotas AS quotas ON quotas.secret = ranked.secret
WHERE ranked.place <= quotas.depth OR ranked.place <= $spare
GROUP BY ranked.basket, ranked.tie

-- name: groups
-- Shortlisted baskets in groups. Baskets are of one kind if they agree on the items that matter.
-- Spare baskets stay while their kinds are few. The groups of a kind double in size up to the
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
SELECT basket, dense_rank() OVER (ORDER BY kind, piece) - 1 AS basket_group, length, items FROM pieces
