-- The cipher: each item's code, drawn by a keyed hash, with its usual spelling and true support.
WITH supports AS (SELECT item, count(*) AS support FROM $facts AS facts GROUP BY item),
usual AS (
    SELECT item, arg_min(spelling, (-uses, spelling)) AS spelling
    FROM $uses AS uses
    GROUP BY item
)
SELECT
    CAST(row_number() OVER (ORDER BY sha256($secret || item)) AS INTEGER) AS code,
    item,
    label,
    spelling,
    support
FROM supports
JOIN usual USING (item)
JOIN $items AS items USING (item)
ORDER BY code
