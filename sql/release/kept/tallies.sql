-- Columns that are fixed for each item, and equal or closely follow its number of lines.
WITH by_item AS (
    SELECT position, min(number) AS number, count(*) AS lines, min(number) = max(number) AS is_fixed
    FROM $cells AS filled
    JOIN $rows AS source USING (row)
    WHERE number IS NOT NULL AND position NOT IN (SELECT position FROM $steady AS steady)
    GROUP BY position, lower(trim(cells[$item]))
    HAVING count(*) > 1
)
SELECT position
FROM by_item
GROUP BY position
HAVING avg(is_fixed::INTEGER) >= 0.9 AND (
    (count(*) >= 3 AND avg((number = lines)::INTEGER) >= 0.9)
    OR (count(*) >= 12 AND corr(number, lines) BETWEEN 0.9 AND 1.1)
)
