-- The baskets behind the set bits of some bitmaps, without those that may not be edited.
WITH held AS (
    SELECT holders.number AS goal, holders.block * 63 + bits.bit AS basket
    FROM $holders AS holders
    CROSS JOIN $bits AS bits
    WHERE ((holders.word >> bits.bit) & 1) = 1
)
SELECT goal, basket
FROM held
ANTI JOIN $frozen AS frozen ON frozen.basket = held.basket
