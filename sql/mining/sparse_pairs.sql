-- The frequent pairs whose commoner item ranks in a band, from every two lines of a basket. A pair
-- is counted as one number, led by that item so that the busy counters lie together.
WITH counted AS (
    SELECT CAST(b.item - $first AS $number) * $last + a.item AS pair, count(*) AS count
    FROM $lines AS a
    JOIN $lines AS b ON b.basket = a.basket AND b.item > a.item
    WHERE b.item BETWEEN $first AND $last AND a.item < $last
    GROUP BY 1
    HAVING count(*) >= $min_count
)
SELECT CAST(pair % $last AS INTEGER) AS parent, CAST($first + pair // $last AS INTEGER) AS item, count
FROM counted
