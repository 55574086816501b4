-- Bitmaps of the lots that hold each itemset. Only the blocks of its rarest item are tried.
WITH spread AS (SELECT item, count(*) AS blocks FROM $bitmaps AS bitmaps GROUP BY item),
anchors AS (
    SELECT number, any_value(items) AS items, arg_min(item, blocks) AS item
    FROM (SELECT *, unnest(items) AS item FROM $indexed AS indexed) AS members
    JOIN spread USING (item)
    GROUP BY number
),
probes AS (
    SELECT number, block, len(items) AS size, unnest(items) AS item
    FROM anchors
    JOIN $bitmaps AS bitmaps USING (item)
)
SELECT number, block, bit_and(word) AS word
FROM probes
JOIN $bitmaps AS bitmaps USING (item, block)
GROUP BY number, size, block
HAVING count(*) = size AND bit_and(word) <> 0
