-- After how many of its basket's items each dummy stands: where it sorts if the baskets are sorted
-- as numbers, as text or regardless of case, and else at a keyed place. The victim has no say.
WITH labels AS (
    SELECT basket, place, trim(spelling) AS label FROM $neighbours AS neighbours
    UNION ALL
    SELECT basket, NULL, dummy FROM $placed AS placed
),
sortable AS (
    SELECT *, way, [lpad(label, 40, '0'), label, lower(label)][way] AS sort_key
    FROM labels
    CROSS JOIN range(1, 4) AS ways(way)
),
steps AS (
    SELECT way, sort_key >= lag(sort_key) OVER (PARTITION BY way, basket ORDER BY place) AS rises
    FROM sortable
    WHERE place IS NOT NULL
),
sorted_way AS (
    SELECT way
    FROM steps
    GROUP BY way
    HAVING 10 * count(*) FILTER (NOT rises) <= count(rises)
    ORDER BY count(*) FILTER (NOT rises), way
    LIMIT 1
),
sorted AS (
    SELECT
        basket,
        label AS dummy,
        sort_key,
        count(place) OVER (PARTITION BY basket ORDER BY sort_key) AS after
    FROM sortable
    SEMI JOIN sorted_way USING (way)
    QUALIFY place IS NULL
),
lengths AS (SELECT basket, count(place) AS length FROM labels GROUP BY basket),
drawn AS (SELECT *, md5($secret || tie || ' ' || dummy) AS draw FROM $placed AS placed)
SELECT
    basket,
    dummy,
    coalesce(after, CAST('0x' || substr(draw, 1, 15) AS BIGINT) % (length + 1)) AS after,
    coalesce(sort_key, draw) AS sort_key
FROM drawn
JOIN lengths USING (basket)
LEFT JOIN sorted USING (basket, dummy)
