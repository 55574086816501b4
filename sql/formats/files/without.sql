-- The rows that differ from the given one.
SELECT row, cells FROM $source AS source WHERE cells IS DISTINCT FROM $unwanted
