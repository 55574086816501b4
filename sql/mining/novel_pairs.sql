-- Pairs that do more than restate the dimension. Without the others, no superset of them is mined.
WITH restated AS (
    SELECT least(a.rank, b.rank) AS parent, greatest(a.rank, b.rank) AS item
    FROM $implies AS implies
    JOIN $singles AS a ON a.item = implies.item
    JOIN $singles AS b ON b.item = implies.implied
)
SELECT * FROM $pairs AS pairs ANTI JOIN restated USING (parent, item)
