-- Baskets of codes as rows: the ids, then a flag for each code.
SELECT
    row,
    ids || list_transform(range(1, $codes + 1), lambda code: if(list_contains(codes, code), '1', '0'))
        AS cells
FROM $baskets AS baskets
