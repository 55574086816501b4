-- name: pick
-- The victims of one round. Each secret takes its nearest bound, and covers a part of its need
-- with the moves that cost least for each secret that they serve.
-- A group gives up one item a round.
WITH nearest AS (
    SELECT bound
    FROM (SELECT DISTINCT secret, bound, need FROM $offers AS offers) AS bounds
    QUALIFY row_number() OVER (PARTITION BY secret ORDER BY need, bound) = 1
),
ranked AS (
    SELECT
        *,
        (baskets - 1) * progress >= need AS overshoots,
        cost / (progress * count(*) OVER (PARTITION BY move)) AS merit
    FROM $offers AS offers
    WHERE bound IN (SELECT bound FROM nearest)
),
best_of_group AS (
    SELECT * FROM ranked QUALIFY row_number() OVER (PARTITION BY bound, basket_group ORDER BY merit, move) = 1
),
wanted AS (
    SELECT move, basket_group, merit
    FROM best_of_group
    WINDOW cheapest AS (PARTITION BY bound ORDER BY overshoots, merit, basket_group ROWS UNBOUNDED PRECEDING)
    QUALIFY (sum(baskets * progress) OVER cheapest - baskets * progress) * $parts < need
)
SELECT move FROM wanted QUALIFY row_number() OVER (PARTITION BY basket_group ORDER BY merit, move) = 1
