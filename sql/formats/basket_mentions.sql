-- In a basket file every cell names an item.
SELECT
    row,
    basket,
    generate_subscripts(cells, 1) AS position,
    unnest(cells) AS spelling,
    'item' AS role
FROM $located AS located
