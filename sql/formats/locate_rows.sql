-- Rows that are baskets.
SELECT row, row AS basket, cells FROM $rows AS source
