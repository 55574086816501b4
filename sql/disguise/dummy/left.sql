-- The rows of the baskets that get a dummy, once the victims are deleted.
SELECT row, basket, if(deleted.row IS NULL, source.cells, deleted.cells) AS cells
FROM $rows AS source
SEMI JOIN $placed AS placed USING (basket)
LEFT JOIN $deleted AS deleted USING (row)
WHERE deleted.row IS NULL OR deleted.cells IS NOT NULL
