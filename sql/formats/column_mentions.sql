-- The cells that name an item: as a label, as a flag that is set, or as `column=value`.
WITH cells AS (
    SELECT
        located.row, located.basket, fields.position, fields.name, fields.reading, fields.role,
        located.cells[fields.position] AS cell
    FROM $located AS located
    CROSS JOIN $fields AS fields
)
SELECT
    row,
    basket,
    position,
    CASE reading WHEN 'label' THEN cell WHEN 'flag' THEN name ELSE name || '=' || trim(cell) END
        AS spelling,
    role
FROM cells
WHERE CASE
    WHEN reading = 'flag' THEN list_contains($present, lower(trim(cell)))
    ELSE trim(cell) NOT IN ('', $missing, $blocked)
END
