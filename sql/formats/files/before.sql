-- The rows above the given one.
SELECT row, cells FROM $source AS source WHERE row < $first
