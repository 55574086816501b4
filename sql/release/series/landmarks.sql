-- The runs of five baskets that occur only once, each with the place where it starts.
WITH runs AS (
    SELECT
        place,
        hash(
            mark, lead(mark, 1) OVER onward, lead(mark, 2) OVER onward,
            lead(mark, 3) OVER onward, lead(mark, 4) OVER onward
        ) AS run
    FROM $marked AS marked
    WINDOW onward AS (ORDER BY place)
    QUALIFY lead(mark, 4) OVER onward IS NOT NULL
)
SELECT run, min(place) AS place FROM runs GROUP BY run HAVING count(*) = 1
