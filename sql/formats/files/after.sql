-- The rows below the title or the header, numbered from 1.
SELECT row - $skip AS row, cells FROM $source AS source WHERE row > $skip
