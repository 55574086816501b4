-- Rows that each describe one person.
SELECT row, row AS person, cells FROM $rows AS source
