-- The fakes as the last rows of a basket file.
SELECT $last_row + fake AS row, codes AS cells FROM $baskets AS baskets
