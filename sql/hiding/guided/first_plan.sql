-- name: pick
-- The victims of one round. Each goal takes its nearer way, and covers a part of its need with the
-- moves that cost least for each goal that they serve. A lot gives up one item a round.
WITH nearest AS (
    SELECT way
    FROM (SELECT DISTINCT goal, way, need FROM $offers AS offers) AS ways
    QUALIFY row_number() OVER (PARTITION BY goal ORDER BY need, way) = 1
),
ranked AS (
    SELECT
        *,
        (baskets - 1) * progress >= need AS overshoots,
        cost / (progress * count(*) OVER (PARTITION BY move)) AS merit
    FROM $offers AS offers
    WHERE way IN (SELECT way FROM nearest)
),
best_of_lot AS (
    SELECT * FROM ranked QUALIFY row_number() OVER (PARTITION BY way, lot ORDER BY merit, move) = 1
),
wanted AS (
    SELECT move, lot, merit
    FROM best_of_lot
    WINDOW cheapest AS (PARTITION BY way ORDER BY overshoots, merit, lot ROWS UNBOUNDED PRECEDING)
    QUALIFY (sum(baskets * progress) OVER cheapest - baskets * progress) * $parts < need
)
SELECT move FROM wanted QUALIFY row_number() OVER (PARTITION BY lot ORDER BY merit, move) = 1
