-- The rows that hold the rarer of a column's two blanks.
SELECT row, cells FROM $rows AS source WHERE true IN ($tests)
