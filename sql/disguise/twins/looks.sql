-- What a basket looks like: its length, how common its items are, and which marked ones it holds.
SELECT
    lines.basket,
    count(*) AS length,
    CAST(sum(supports.weight) AS BIGINT) AS weight,
    bit_or(supports.mark) AS marks
FROM $lines AS lines
JOIN $supports AS supports ON supports.item = lines.item
GROUP BY lines.basket
