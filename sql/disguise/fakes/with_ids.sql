-- The fakes as the last rows of a table of flags, under the next ids.
SELECT
    $last_row + fake AS row,
    list_transform(range($ids), lambda _: CAST($last_id + fake AS VARCHAR)) AS ids,
    CAST(codes AS INTEGER[]) AS codes
FROM $baskets AS baskets
