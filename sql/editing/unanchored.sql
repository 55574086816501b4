-- Rows under the numbers that they have.
SELECT row, cells FROM $laid AS laid
