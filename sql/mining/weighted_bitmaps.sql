-- Item bitmaps over merged baskets. One that occurs n times stands once for each set bit of n, in a
-- block whose number modulo 64 is that bit.
WITH placed AS (
    SELECT
        anchor,
        mask,
        bits.bit,
        row_number() OVER (PARTITION BY bits.bit ORDER BY anchor, mask) - 1 AS place
    FROM $merged AS merged
    JOIN $bits AS bits ON ((times >> bits.bit) & 1) = 1
)
SELECT
    partners.item,
    (place // 63) * 128 + 64 + placed.bit AS block,
    bit_or(CAST(1 AS BIGINT) << CAST(place % 63 AS INTEGER)) AS word
FROM placed
JOIN $partners AS partners ON partners.anchor = placed.anchor
WHERE (mask & mark) = mark
GROUP BY 1, 2
