-- For each anchor, the items that extend it and their bits of a mask. The anchor's own item is
-- negative, as in `parents`, and asks for no bit.
WITH anchored AS (SELECT itemset, parent, item FROM $parents AS parents WHERE parent < 0),
partners AS (
    SELECT parent, item FROM anchored
    UNION
    SELECT anchored.parent, candidates.item
    FROM anchored
    JOIN $candidates AS candidates ON candidates.parent = anchored.itemset
)
SELECT -parent AS anchor, item, CAST(1 AS BIGINT) << (item - $cut) AS mark FROM partners
UNION
SELECT -parent, parent, 0 FROM anchored
