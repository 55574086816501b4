-- Which basket stands in which place. The first baskets may stay in order, in the places that score
-- lowest; the others take their places by rising score.
WITH scored AS (
    SELECT place, CAST('0x' || substr(sha256($secret || place), 1, 15) AS BIGINT) AS score
    FROM range(1, $total + 1) AS places(place)
),
ranked AS (SELECT place, row_number() OVER (ORDER BY score, place) AS rank FROM scored),
filled AS (
    SELECT place, rank AS basket FROM ranked WHERE rank > $staying
    UNION ALL
    SELECT place, row_number() OVER (ORDER BY place) FROM ranked WHERE rank <= $staying
)
SELECT if($backwards, place, basket) AS origin, if($backwards, basket, place) AS target FROM filled
