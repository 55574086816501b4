-- Each anchor's baskets, cut down to its partners. So few kinds are left that they merge well.
WITH anchors AS (SELECT anchor, bit_or(mark) AS wanted FROM $partners AS partners GROUP BY anchor),
projected AS (
    SELECT anchors.anchor, masks.mask & anchors.wanted AS mask
    FROM $lines AS lines
    JOIN anchors ON anchors.anchor = lines.item
    JOIN $masks AS masks ON masks.basket = lines.basket
)
SELECT anchor, mask, count(*) AS times
FROM projected
WHERE (mask & (mask - 1)) <> 0
GROUP BY anchor, mask
