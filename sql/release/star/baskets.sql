-- The basket dimension: each key with the id that the released rows have.
SELECT basket, id FROM $ids AS ids ORDER BY basket
