-- The rows up to a number.
SELECT row, cells FROM $rows AS source WHERE row <= $last
