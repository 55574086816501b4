-- Item bitmaps over the distinct baskets, where at most 62 items are frequent. A basket that occurs
-- n times stands once for each set bit of n, in a block whose number modulo `powers` is that bit.
WITH masks AS (
    SELECT basket, bit_or(CAST(1 AS BIGINT) << item) AS mask FROM $lines AS lines GROUP BY basket
),
merged AS (SELECT mask, count(*) AS times FROM masks GROUP BY mask),
placed AS (
    SELECT mask, bits.bit, row_number() OVER (PARTITION BY bits.bit ORDER BY mask) - 1 AS place
    FROM merged
    CROSS JOIN $bits AS bits
    WHERE ((times >> bits.bit) & 1) = 1
)
SELECT
    items.item,
    (place // 63) * $powers + placed.bit AS block,
    bit_or(CAST(1 AS BIGINT) << CAST(place % 63 AS INTEGER)) AS word
FROM placed
CROSS JOIN $items AS items
WHERE ((mask >> items.item) & 1) = 1
GROUP BY 1, 2
