-- Baskets of codes. One with a repeat is in the key, so its order need not be kept.
WITH gathered AS (
    SELECT row, list_select(list(code), list_grade_up(list(position))) AS codes
    FROM $lines AS lines
    GROUP BY row
)
SELECT
    row,
    CAST(if(list_unique(codes) = len(codes), codes, list_sort(list_distinct(codes))) AS VARCHAR[])
        AS cells
FROM gathered
