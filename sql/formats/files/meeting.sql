-- The rows that meet a user's condition.
SELECT row, cells FROM $source AS source WHERE $condition
