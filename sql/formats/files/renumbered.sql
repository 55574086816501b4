-- The rows that have cells, numbered 1, 2, 3 ... in their order.
SELECT row_number() OVER (ORDER BY row) AS row, cells FROM $source AS source WHERE len(cells) > 0
