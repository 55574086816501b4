-- The rows before the fakes.
SELECT row, cells FROM $rows AS source WHERE row <= $last
