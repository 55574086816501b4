-- The rows that have another number of cells than the table has columns.
SELECT row FROM $source AS source WHERE len(cells) <> $width
