-- Real rows as they are. Copied rows get numbers of their own, and an id that tells them apart
-- until an encoding renumbers all baskets.
SELECT row, basket, cells FROM $rows AS source WHERE basket < $first_fake
UNION ALL
SELECT
    $first_fake + row_number() OVER (ORDER BY basket, row) - 1,
    basket,
    list_transform(
        cells,
        lambda cell, position:
            CASE WHEN position = $id_position THEN 'fake ' || (basket - $first_fake) ELSE cell END
    )
FROM $rows AS source
WHERE basket >= $first_fake
