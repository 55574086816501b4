-- The first rows, to judge the layout by.
SELECT cells FROM $source AS source WHERE row <= $most ORDER BY row
