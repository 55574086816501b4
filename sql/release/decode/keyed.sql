-- The answer with sorted item keys for its codes. A code that the cipher lacks has the key 0.
WITH cipher AS (SELECT list(item ORDER BY code) AS keys FROM $items AS items),
numbered AS (
    SELECT
        codes,
        count,
        list_transform(codes, lambda code: TRY_CAST(ltrim(trim(code), $prefix) AS UINTEGER)) AS numbers
    FROM $answer AS answer
    WHERE len(codes) > 0
)
SELECT
    list_sort(list_distinct(list_transform(
        list_select(keys, list_transform(numbers, lambda number: CAST(coalesce(number, 0) AS BIGINT))),
        lambda item: coalesce(item, 0)
    ))) AS items,
    codes,
    count
FROM numbered
CROSS JOIN cipher
