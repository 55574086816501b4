-- The frequent pairs, from every two lines of a basket. A pair is counted as one number.
WITH counted AS (
    SELECT CAST(a.item AS $number) * $base + b.item AS pair, count(*) AS count
    FROM $lines AS a
    JOIN $lines AS b ON b.basket = a.basket AND b.item > a.item
    GROUP BY 1
    HAVING count(*) >= $min_count
)
SELECT CAST(pair // $base AS INTEGER) AS parent, CAST(pair % $base AS INTEGER) AS item, count
FROM counted
