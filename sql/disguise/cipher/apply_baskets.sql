-- Baskets of codes. One with a repeat is irregular and in the key, so its order need not be kept.
WITH gathered AS (
    SELECT row, list_transform(list_sort(list(position << 32 | code)), lambda n: n & 4294967295) AS codes
    FROM $lines AS lines
    GROUP BY row
)
SELECT
    row,
    CAST(
        if($all_regular OR list_unique(codes) = len(codes), codes, list_sort(list_distinct(codes)))
        AS VARCHAR[]
    ) AS cells
FROM gathered
