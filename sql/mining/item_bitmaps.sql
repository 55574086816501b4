-- Which baskets hold an item, 63 baskets to a word: a shift by 63 would overflow.
SELECT
    item,
    basket // 63 AS block,
    bit_or(CAST(1 AS BIGINT) << CAST(basket % 63 AS INTEGER)) AS word
FROM $lines AS lines
WHERE item IN (SELECT item FROM $items AS items)
GROUP BY item, basket // 63
