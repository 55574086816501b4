-- The pairs so far and one more round. Each waiting basket asks its deepest kind that has hosts
-- left. Askers and hosts line up by size, and each takes the next free host from just above or just
-- below its own size on.
WITH waiting AS (SELECT * FROM $wishes AS wishes ANTI JOIN $pairs AS pairs USING (basket)),
free AS (
    SELECT *
    FROM $hosts AS hosts
    WHERE kind IN (SELECT kind FROM waiting) AND basket NOT IN (SELECT twin FROM $pairs AS pairs)
),
deepest AS (
    SELECT *
    FROM waiting
    JOIN (SELECT kind, count(*) AS supply FROM free GROUP BY kind) AS supplies USING (kind)
    QUALIFY depth = max(depth) OVER (PARTITION BY basket)
),
served AS (SELECT * FROM deepest QUALIFY row_number() OVER (PARTITION BY kind ORDER BY tie) <= supply),
askers AS (SELECT *, row_number() OVER (PARTITION BY kind ORDER BY size, tie) AS turn FROM served),
offered AS (
    SELECT *, row_number() OVER (PARTITION BY kind ORDER BY size, draw, tie) AS place
    FROM free
    WHERE kind IN (SELECT kind FROM deepest)
),
starts AS (SELECT kind, size, min(place) AS start FROM offered GROUP BY kind, size),
lined_up AS (
    SELECT
        askers.basket, askers.kind, askers.depth, askers.tie,
        turn + least(
            max(greatest(1, coalesce(start, supply) - tie % 2) - turn) OVER by_size,
            supply - count(*) OVER (PARTITION BY askers.kind)
        ) AS place
    FROM askers
    ASOF LEFT JOIN starts ON starts.kind = askers.kind AND askers.size <= starts.size
    WINDOW by_size AS (PARTITION BY askers.kind ORDER BY turn)
)
SELECT basket, twin FROM $pairs AS pairs
UNION ALL
SELECT first(lined_up.basket ORDER BY depth DESC, lined_up.tie), offered.basket
FROM lined_up
JOIN offered USING (kind, place)
GROUP BY offered.basket
