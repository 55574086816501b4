-- The rows of more than so many cells. Of packed rows, those of more than so many characters.
SELECT row, cells FROM $source AS source WHERE len(cells) > $length
