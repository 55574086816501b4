-- The frequent pairs, from every two lines of a basket.
SELECT a.item AS parent, b.item, count(*) AS count
FROM $lines AS a
JOIN $lines AS b ON b.basket = a.basket AND b.item > a.item
GROUP BY a.item, b.item
HAVING count(*) >= $min_count
