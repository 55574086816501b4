-- Baskets as their file shows them: after their size if it was stated, and padded to one width.
WITH padded AS (
    SELECT row, len(cells) AS size, list_resize(cells, greatest(len(cells), $width), $pad) AS cells
    FROM $source AS source
)
SELECT row, CASE WHEN $counted THEN list_prepend(CAST(size AS VARCHAR), cells) ELSE cells END AS cells
FROM padded
