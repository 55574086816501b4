-- The fakes as the last rows of a long table, under the next ids.
WITH lines AS (SELECT fake, unnest(codes) AS code FROM $baskets AS baskets)
SELECT
    $last_row + row_number() OVER (ORDER BY fake, code) AS row,
    list_transform($is_item, lambda item: if(item, code, CAST($last_id + fake AS VARCHAR))) AS cells
FROM lines
