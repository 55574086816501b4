-- Real rows as they are. Copied rows get numbers of their own, and an id that tells them apart
-- until an encoding gives all baskets other ids.
SELECT row, basket, cells FROM $rows AS source WHERE basket < $first_fake
UNION ALL
SELECT
    $first_fake + row_number() OVER (ORDER BY basket, row) - 1,
    basket,
    list_transform(cells, lambda cell, position: if(position = $id_position, fake_ids.id, cell))
FROM $rows AS source
JOIN $fake_ids AS fake_ids USING (basket)
