-- Rows counted from 1, each added row after its anchor.
SELECT row_number() OVER (ORDER BY anchor, row) AS row, cells FROM $laid AS laid
