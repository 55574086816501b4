-- The mentions of a basket file, without their positions.
SELECT row, basket, unnest(cells) AS spelling, 'item' AS role FROM $located AS located
