-- A table's rows, in the order of a plain scan.
SELECT * FROM $table
