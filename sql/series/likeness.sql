-- name: likeness
-- Two digests of a data set's baskets that no order of rows and no other column changes: of what
-- the baskets hold, and of that together with their ids.
WITH contents AS (
    SELECT basket, sum(hash(labels.label)) AS content
    FROM $lines AS lines
    JOIN $labels AS labels USING (item)
    GROUP BY basket
)
SELECT sum(hash(content)) AS contents, sum(hash(ids.id || ' ' || content)) AS with_ids
FROM contents
LEFT JOIN $ids AS ids USING (basket)
