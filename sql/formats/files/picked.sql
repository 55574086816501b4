-- The cells at the given positions, of the rows that have at least `least` cells.
SELECT row, list_select(cells, $positions) AS cells FROM $source AS source WHERE len(cells) >= $least
